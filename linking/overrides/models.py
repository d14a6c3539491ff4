from django.db import models

from ingestion.models import Article, Hashtag


class Verdict(models.TextChoices):
    PINNED = "pinned", "Pinned"
    REJECTED = "rejected", "Rejected"
    BLOCKED = "blocked", "Blocked"


class Override(models.Model):
    """An editor's pin or rejection of one tag for one article."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="overrides", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="+")
    is_pinned = models.BooleanField(help_text="Or else it is rejected.")
    made_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article", "hashtag"], name="each_override_once")
        ]

    def __str__(self) -> str:
        return f"{self.verdict.label}: hashtag {self.hashtag_id} for article {self.article_id}"

    @property
    def verdict(self) -> Verdict:
        return Verdict.PINNED if self.is_pinned else Verdict.REJECTED


class BlockedTag(models.Model):
    """A tag that is recommended for no article, not even one that it is pinned to."""

    hashtag = models.OneToOneField(Hashtag, models.PROTECT, primary_key=True, related_name="block")
    blocked_at = models.DateTimeField("blocked")

    class Meta:
        ordering = ["-blocked_at"]

    def __str__(self) -> str:
        return str(self.hashtag)
