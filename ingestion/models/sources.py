from datetime import UTC, date, datetime
from typing import Self

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models

from ingestion.models.validators import validate_web_url
from ingestion.sources import CONNECTORS, NETWORK_NAMES
from ingestion.text.urls import LONGEST_URL

# $5 a day at X's pay-per-use price of $0.005 a post.
DEFAULT_DAILY_POSTS = 1000


class SourceQuerySet(models.QuerySet["Source"]):
    def running(self) -> Self:
        """Those that are collecting, or will as soon as there is something to listen for."""
        return self.filter(is_active=True, state__in=[Source.State.COLLECTING, Source.State.IDLE])


class Source(models.Model):
    """A network to collect posts from."""

    class State(models.TextChoices):
        STARTING = "starting", "Starting"
        IDLE = "idle", "Waiting for an article"
        COLLECTING = "collecting", "Collecting"
        RETRYING = "retrying", "Reconnecting"
        LIMITED = "limited", "Daily limit reached"
        REFUSED = "refused", "Refused by the network"

    network = models.CharField(
        max_length=20, choices={network: NETWORK_NAMES[network] for network in CONNECTORS}
    )
    url = models.CharField(
        "address",
        max_length=LONGEST_URL,
        blank=True,
        validators=[validate_web_url],
        help_text="Leave empty for the network's own service.",
    )
    token = models.CharField(
        max_length=1000,
        blank=True,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A token has no spaces or accented letters.")],
    )
    is_active = models.BooleanField("active", default=True, help_text="Turn off to pause.")
    daily_post_limit = models.PositiveIntegerField(
        default=DEFAULT_DAILY_POSTS,
        help_text="X bills for every post. Collection stops at this many until midnight UTC.",
    )
    edited_at = models.DateTimeField(auto_now=True)

    state = models.CharField(max_length=20, choices=State, default=State.STARTING, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_post_at = models.DateTimeField("last post", null=True, editable=False)
    billed_posts = models.PositiveIntegerField(default=0, editable=False)
    billed_on = models.DateField(null=True, editable=False)

    objects = SourceQuerySet.as_manager()

    class Meta:
        ordering = ["network", "url"]
        constraints = [
            models.UniqueConstraint(
                fields=["network", "url"],
                name="each_source_once",
                violation_error_message="That source has been added already.",
            )
        ]

    def __str__(self) -> str:
        return self.get_network_display()

    def clean(self) -> None:
        connector = CONNECTORS.get(self.network)
        if connector and connector.needs_token and not self.token:
            raise ValidationError({"token": f"{self} needs an app's bearer token."})

    def start_afresh(self) -> None:
        """Have the collector try again once this is saved, even after a refusal."""
        self.state = self.State.STARTING
        self.last_error = ""

    def posts_billed_today(self, now: datetime) -> int:
        return self.billed_posts if self.billed_on == billing_day(now) else 0

    def posts_left_today(self, now: datetime) -> int:
        return self.daily_post_limit - self.posts_billed_today(now)


def billing_day(now: datetime) -> date:
    return now.astimezone(UTC).date()
