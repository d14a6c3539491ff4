from datetime import UTC, datetime, time

from django.db import models

from ingestion.text.urls import LONGEST_URL
from newsrooms.alerts.models.rules import Rule

LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


def seven_oclock() -> time:
    """A function, or Django would warn at that hour that the default is a frozen now()."""
    return time(7)


class Channel(models.Model):
    """Somewhere outside the admin that messages are sent to."""

    class Kind(models.TextChoices):
        SLACK = "slack", "Slack"
        TEAMS = "teams", "Microsoft Teams"
        EMAIL = "email", "Email"
        WEBHOOK = "webhook", "Signed webhook"
        OTHER = "other", "Another service, through Apprise"

    name = models.CharField(max_length=100, unique=True, help_text="Such as “News desk's Slack”.")
    kind = models.CharField(max_length=20, choices=Kind, default=Kind.SLACK)
    is_active = models.BooleanField("active", default=True, help_text="Turn off to pause.")

    # These two are secrets. For email, the address is the server's, with its login.
    address = models.CharField(max_length=LONGEST_URL, editable=False)
    signing_secret = models.CharField(max_length=100, blank=True, editable=False)
    # Whether an administrator entered the address.
    may_be_private = models.BooleanField(default=False, editable=False)
    recipients = models.CharField(
        max_length=1000, blank=True, help_text="Email addresses, with commas between them."
    )

    sends_alerts = models.BooleanField("alerts", default=True)
    rules = models.ManyToManyField(Rule, through="ChosenRule", related_name="channels")
    sends_brief = models.BooleanField("morning brief", default=False)
    brief_time = models.TimeField(
        "time of the brief", default=seven_oclock, help_text="In the newsroom's time zone."
    )
    sends_notices = models.BooleanField(
        "operator's notices", default=False, help_text="When a source or all feeds go silent."
    )

    # The lease that lets one worker at a time send to it, and any pause that it needs.
    free_at = models.DateTimeField(default=LONG_AGO, editable=False)
    last_sent_at = models.DateTimeField("last sent", null=True, editable=False)
    last_error = models.TextField(blank=True, editable=False)
    last_error_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_failing(self) -> bool:
        return (self.last_error_at or LONG_AGO) > (self.last_sent_at or LONG_AGO)


class ChosenRule(models.Model):
    """A channel that has none of these gets the alerts of every rule."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="+")
    # Protected, or deleting a desk's only rule would send it every other desk's alerts.
    rule = models.ForeignKey(Rule, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["channel", "rule"], name="chosen_once")]

    def __str__(self) -> str:
        return f"The channel “{self.channel}” gets the alerts of “{self.rule}”"
