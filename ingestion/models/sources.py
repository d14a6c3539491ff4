from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Self
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator
from django.db import models
from django.db.models import Q
from django.utils import timezone

from ingestion.models.articles import Article
from ingestion.models.pulses import MISSED_AFTER
from ingestion.models.validators import validate_service_url
from ingestion.sources import CONNECTORS, NETWORK_NAMES
from ingestion.sources.base import Connector
from ingestion.sources.deliveries import GapCause
from ingestion.text.urls import LONGEST_URL

# $5 a day at X's pay-per-use price.
DEFAULT_DAILY_POSTS = 1000
DEFAULT_POST_PRICE = Decimal("0.005")


class SourceQuerySet(models.QuerySet["Source"]):
    def running(self) -> Self:
        """Those that are collecting, or will as soon as there is something to listen for."""
        return self.filter(is_active=True, state__in=[Source.State.COLLECTING, Source.State.IDLE])

    def paid(self) -> Self:
        return self.filter(network__in=[name for name, kind in CONNECTORS.items() if kind.is_paid])


class Source(models.Model):
    """A network to collect posts from."""

    class State(models.TextChoices):
        STARTING = "starting", "Starting"
        IDLE = "idle", "Waiting for an article"
        COLLECTING = "collecting", "Collecting"
        QUIET = "quiet", "No posts are arriving"
        RETRYING = "retrying", "Reconnecting"
        LIMITED = "limited", "Waiting for budget"
        REFUSED = "refused", "Refused by the network"

    UNWATCHED = "The collector is not running"

    network = models.CharField(
        max_length=20,
        choices={network: NETWORK_NAMES[network] for network in CONNECTORS},
        default=next(iter(CONNECTORS)),
        help_text="Start with Bluesky: it is free, and needs nothing more on this page.",
    )
    url = models.CharField(
        "address",
        max_length=LONGEST_URL,
        blank=True,
        validators=[validate_service_url],
        help_text="For Mastodon, the server. Otherwise leave it empty for the network's own.",
    )
    token = models.CharField(
        max_length=1000,
        blank=True,
        validators=[RegexValidator(r"\A[!-~]+\Z", "A token has no spaces or accented letters.")],
    )
    is_active = models.BooleanField("active", default=True, help_text="Turn off to pause.")
    profiles_url = models.CharField(
        "address for profiles",
        max_length=LONGEST_URL,
        blank=True,
        validators=[validate_service_url],
        help_text="Where handles are looked up, if you gave an address above. "
        "Bluesky's own is https://public.api.bsky.app.",
    )
    daily_post_limit = models.PositiveIntegerField(
        default=DEFAULT_DAILY_POSTS,
        validators=[MinValueValidator(20, "With fewer than 20, not even one search is possible.")],
        help_text="X bills for every post. This many are spread over each UTC day.",
    )
    post_price = models.DecimalField(
        "dollars a post",
        max_digits=7,
        decimal_places=5,
        default=DEFAULT_POST_PRICE,
        validators=[MinValueValidator(0)],
        help_text="Only for showing the budget in dollars.",
    )
    search_only = models.BooleanField(default=False, help_text="For a plan that has no stream.")
    edited_at = models.DateTimeField(auto_now=True)

    state = models.CharField(max_length=20, choices=State, default=State.STARTING, editable=False)
    watched_at = models.DateTimeField(null=True, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_error_at = models.DateTimeField(null=True, editable=False)
    last_post_at = models.DateTimeField("last post", null=True, editable=False)
    posts_per_minute = models.PositiveIntegerField(default=0, editable=False)
    unreadable = models.PositiveBigIntegerField("unreadable messages", default=0, editable=False)
    # Committed with the posts that came up to that point.
    heard_until = models.DateTimeField(null=True, editable=False)
    cursor = models.TextField(blank=True, editable=False)
    heard_from = models.DateTimeField(null=True, editable=False)

    billed_posts = models.PositiveIntegerField(default=0, editable=False)
    billed_on = models.DateField(null=True, editable=False)
    # When, at the budget's pace, what has been spent will have been earned.
    spent_until = models.DateTimeField(null=True, editable=False)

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
        name = self.get_network_display()
        return f"{name} ({urlsplit(self.url).hostname})" if self.url else name

    def clean(self) -> None:
        if self.network not in CONNECTORS:
            return
        name, self.url = self.get_network_display(), self.url.rstrip("/")
        if self.kind.needs_token and not self.token:
            raise ValidationError({"token": f"{name} needs an app's bearer token."})
        if self.kind.needs_url and not self.url:
            raise ValidationError(
                {"url": f"{name} needs a server, such as https://example.social."}
            )

    @property
    def kind(self) -> type[Connector]:
        return CONNECTORS[self.network]

    def posts_billed_today(self, now: datetime) -> int:
        return self.billed_posts if self.billed_on == billing_day(now) else 0

    def in_dollars(self, posts: int) -> str:
        return f"${posts * self.post_price:,.2f}"

    @property
    def status(self) -> str:
        if not self.is_active:
            return "Paused"
        return self.UNWATCHED if self.is_unwatched(timezone.now()) else self.get_state_display()

    def is_unwatched(self, now: datetime) -> bool:
        """Whether no collector has looked at it lately, so that its state is out of date."""
        seen = max(self.watched_at or self.edited_at, self.edited_at)
        return self.state != self.State.REFUSED and now - seen > MISSED_AFTER

    def redacted(self, text: str) -> str:
        """A server may repeat the token in its complaint."""
        return text.replace(self.token, "[token]") if self.token else text


def billing_day(now: datetime) -> date:
    return now.astimezone(UTC).date()


class Gap(models.Model):
    """A period from which a source's posts are missing."""

    class Search(models.TextChoices):
        NOT_MADE = "", "No"
        PARTIAL = "partial", "In part, by search"
        COMPLETE = "complete", "Yes, by search"

    source = models.ForeignKey(Source, models.CASCADE, related_name="gaps")
    start = models.DateTimeField()
    end = models.DateTimeField(db_index=True)
    cause = models.CharField(
        max_length=20,
        choices={GapCause.OUTAGE.value: "Not connected", GapCause.BUDGET.value: "Out of budget"},
    )
    search = models.CharField("filled", max_length=20, choices=Search, blank=True)

    class Meta:
        ordering = ["-end"]

    def __str__(self) -> str:
        return f"Gap in {self.source}"


class HeadStart(models.Model):
    """Says that a source has been searched for what was said before an article appeared."""

    pk = models.CompositePrimaryKey("article", "source")
    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    source = models.ForeignKey(Source, models.CASCADE, related_name="+", db_index=False)

    def __str__(self) -> str:
        return f"Head start for article {self.article_id}"


class Throttle(models.Model):
    """A period in which a phrase brought too many paid posts to take them all."""

    phrase = models.TextField()
    percent = models.PositiveSmallIntegerField(help_text="Of its posts.")
    is_on_topic = models.BooleanField(default=True)
    posts_per_hour = models.PositiveIntegerField(help_text="An estimate, before sampling.")
    start = models.DateTimeField()
    end = models.DateTimeField(db_index=True)

    class Meta:
        verbose_name = "costly phrase"
        ordering = ["-end"]
        constraints = [models.CheckConstraint(condition=Q(percent__lt=100), name="takes_a_part")]

    def __str__(self) -> str:
        return self.phrase
