from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from ingestion.models import Article, Hashtag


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


class Label(models.Model):
    """One judgment of a hashtag for an article. It outlives the pair that it was given on."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="labels", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="labels")
    grade = models.PositiveSmallIntegerField(choices=Grade)
    origin = models.CharField(max_length=20, choices=Origin)
    # A name, because it must outlive the account, and imported labelers have none.
    who = models.CharField(max_length=150, blank=True)
    given_at = models.DateTimeField("given")
    queue = models.CharField(max_length=20, choices=Queue, blank=True)

    # The pair as it was then. The first four are empty if the ranker had not scored it.
    features = models.JSONField(default=dict, blank=True)
    ranker = models.CharField(max_length=50, blank=True)
    features_version = models.PositiveSmallIntegerField(null=True, blank=True)
    shipped_score = models.FloatField(null=True, blank=True)
    example_ids = ArrayField(models.BigIntegerField(), default=list, blank=True)

    class Meta:
        ordering = ["-given_at", "-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["article", "hashtag", "origin", "who"], name="each_label_once"
            ),
            models.CheckConstraint(condition=Q(grade__lte=2), name="known_grade"),
        ]
        indexes = [
            models.Index(fields=["-given_at", "-id"], name="latest_labels"),
            models.Index(fields=["who", "-given_at"], name="labels_of_person"),
        ]

    def __str__(self) -> str:
        return f"{self.hashtag} for {self.article}"

    @property
    def is_relevant(self) -> bool:
        return self.grade > Grade.IRRELEVANT
