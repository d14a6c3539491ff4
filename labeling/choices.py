"""Apart from the models, so that files of labels can be read without a database."""

from django.db import models


class Grade(models.IntegerChoices):
    SPECIFIC = 2, "Specific"
    GENERAL = 1, "General"
    IRRELEVANT = 0, "Irrelevant"


class Origin(models.TextChoices):
    LABELER = "labeler", "Labeler"
    EDITOR = "editor", "Editor's pin or rejection"
    READER = "reader", "Readers' posts"  # the paper's user labels
    IMPORT = "import", "Imported"
    SETTLEMENT = "settlement", "Settled disagreement"


class Queue(models.TextChoices):
    USEFUL = "useful", "Most useful"
    DAY = "day", "A whole day"
    AUDIT = "audit", "Random audit"
    DISAGREEMENTS = "disagreements", "Disagreements"
