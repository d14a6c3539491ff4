from datetime import timedelta

from django.db import models

KEPT_FOR = timedelta(days=30)


class Setback(models.Model):
    """Work on one row that was begun and has not been finished, or that was given up.

    It is written before the work starts, since a worker that dies cannot say what killed it.
    """

    class Step(models.TextChoices):
        """A leased step is named by its model and due field."""

        POLLING = "ingestion.Feed.poll_at", "Polling the feed"
        PAGE = "ingestion.Article.fetch_page_at", "Reading the page"
        KEYWORDS = "ingestion.Article.extract_keywords_at", "Finding keywords"
        RANKING = "ingestion.Article.rank_at", "Ranking tags"
        GROUPING = "linking.Profile.group_at", "Finding the story"
        MEASURING = "linking.Period.measure_at", "Measuring reaction"
        RECORDING = "labeling.Recording.record_at", "Keeping a record for evaluation"
        STORING = "storing", "Storing a post"
        MEANING = "meaning", "Reading a post"

    pk = models.CompositePrimaryKey("step", "key")
    step = models.TextField(choices=Step)
    key = models.TextField(help_text="The row's id, or a refused post's network and id.")
    attempts = models.PositiveIntegerField(default=1)
    tried_at = models.DateTimeField()
    error = models.TextField(blank=True, help_text="Only its kind: its words may quote a post.")
    is_set_aside = models.BooleanField(default=False)

    class Meta:
        default_permissions = ("change",)

    def __str__(self) -> str:
        return f"{self.get_step_display()}: {self.key}"
