from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse

from ingestion.models import Article
from newsrooms.alerts.models.rules import Rule


class Alert(models.Model):
    """An entry in the inbox. It holds ids and figures, and is put into words when it is read."""

    class Kind(models.TextChoices):
        SHARING = "sharing", "Your article is being shared"
        DISCUSSION = "discussion", "This subject is surging"

    class Occasion(models.TextChoices):
        FIRST = "first", "First alert on this story"
        GROWN = "grown", "It has grown several times over"
        DEVELOPMENT = "development", "A new development"

    class Held(models.TextChoices):
        QUIET = "quiet", "Not sent: quiet hours"
        CAP = "cap", "Not sent: over the daily cap"
        UNDER_WAY = "under_way", "Not sent: it was under way before the rule"

    rule = models.ForeignKey(Rule, models.SET_NULL, null=True, related_name="alerts")
    kind = models.CharField(max_length=20, choices=Kind)
    occasion = models.CharField(max_length=20, choices=Occasion, default=Occasion.FIRST)
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    articles = models.ManyToManyField(
        Article, related_name="alerts", help_text="All that are part of the same surge."
    )
    raised_at = models.DateTimeField("raised", db_index=True)
    last_surged_at = models.DateTimeField(db_index=True)
    people = models.PositiveIntegerField()
    most_people = models.PositiveIntegerField(db_default=0, help_text="For any of its articles.")
    multiple = models.FloatField(help_text="Of the usual.")
    is_estimate = models.BooleanField(default=False)
    is_partial = models.BooleanField(default=False, help_text="Some posts were not collected.")
    post_ids = ArrayField(models.BigIntegerField(), default=list)
    held = models.CharField(max_length=20, choices=Held, blank=True)

    acknowledged_at = models.DateTimeField(null=True)
    acknowledged_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    is_muted = models.BooleanField("muted", default=False)
    is_useful = models.BooleanField("useful", null=True)

    class Meta:
        ordering = ["-raised_at", "-id"]

    def __str__(self) -> str:
        return f"{self.news}: {self.article}"

    def get_absolute_url(self) -> str:
        return reverse("admin:alerts_alert_change", args=[self.pk])

    @property
    def news(self) -> str:
        is_rivals = self.kind == self.Kind.SHARING and not self.article.outlet.is_ours
        return "A rival's article is being shared" if is_rivals else self.get_kind_display()

    @property
    def figures(self) -> str:
        hedge = "At least " if self.is_partial else "About " if self.is_estimate else ""
        return f"{hedge}{self.people:,} people in 30 minutes, {self.multiple:,.0f} times the usual"
