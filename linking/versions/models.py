from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q


class Kind(models.TextChoices):
    SHIPPED = "shipped", "As shipped"
    TRAINED = "trained", "Trained on your labels"
    THRESHOLD = "threshold", "New threshold"


class RankerVersion(models.Model):
    """A shipped ranker with a correction and a threshold. Only `is_live` ever changes."""

    ranker = models.CharField(max_length=50)
    features_version = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    correction = models.JSONField(default=dict)
    threshold = models.FloatField()
    # Ids of the articles whose labels it has seen, and so cannot be tested on.
    learned_from = ArrayField(models.BigIntegerField(), default=list)
    labels = models.PositiveIntegerField(default=0, help_text="How many it learned from.")
    trial = models.JSONField(null=True, help_text="How it and its parent did on later articles.")
    parent = models.ForeignKey(
        "self", models.PROTECT, null=True, related_name="+", help_text="What was live at the time."
    )
    made_at = models.DateTimeField("made")
    made_by = models.CharField(max_length=150, blank=True)
    is_fit = models.BooleanField(default=True, help_text="False if it failed its trial.")
    is_live = models.BooleanField(default=False)

    class Meta:
        ordering = ["-id"]
        default_permissions = ["view", "change"]
        constraints = [
            models.UniqueConstraint(
                fields=["ranker", "features_version"],
                condition=Q(is_live=True),
                name="one_live_version",
            ),
            models.CheckConstraint(
                condition=Q(is_fit=True) | Q(is_live=False), name="only_fit_versions_live"
            ),
            models.CheckConstraint(
                condition=Q(threshold__gt=0, threshold__lt=1), name="threshold_is_a_chance"
            ),
        ]

    def __str__(self) -> str:
        return f"Version {self.pk}"
