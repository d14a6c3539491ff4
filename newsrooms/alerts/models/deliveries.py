from uuid import uuid4

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from newsrooms.alerts.models.alerts import Alert
from newsrooms.alerts.models.channels import Channel


class Incident(models.Model):
    """A period in which a source, or every feed, was silent."""

    subject = models.CharField(max_length=50)  # "feeds", or such as "source 3"
    name = models.TextField()
    cause = models.TextField()
    started_at = models.DateTimeField()
    is_announced = models.BooleanField(default=False)
    ended_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["subject"], condition=Q(ended_at=None), name="one_open_incident"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Delivery(models.Model):
    """One message for one channel: the outbox and the log. It is put into words when it is sent."""

    class Kind(models.TextChoices):
        ALERT = "alert", "Alert"
        BRIEF = "brief", "Morning brief"
        SILENCE = "silence", "Notice of silence"
        RECOVERY = "recovery", "Notice of recovery"
        TEST = "test", "Test"

    class State(models.TextChoices):
        WAITING = "waiting", "Waiting"
        SENT = "sent", "Sent"
        FAILED = "failed", "Failed"
        DROPPED = "dropped", "Dropped"

    # The same at every attempt, so that a receiver can tell a repeat.
    key = models.UUIDField("delivery id", default=uuid4, unique=True, editable=False)
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries")
    kind = models.CharField(max_length=20, choices=Kind)
    alert = models.ForeignKey(Alert, models.CASCADE, null=True, related_name="deliveries")
    incident = models.ForeignKey(Incident, models.CASCADE, null=True, related_name="deliveries")
    brief_day = models.DateField(null=True)
    first_due_at = models.DateTimeField("due")

    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    send_at = models.DateTimeField("next attempt", null=True)  # only while it is waiting
    asked_again_at = models.DateTimeField(null=True)
    attempts = models.PositiveIntegerField(default=0)
    sent_at = models.DateTimeField("sent", null=True)
    # Those of a mail's recipients who have it, while others do not.
    reached = ArrayField(models.TextField(), default=list)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        ordering = ["-id"]
        indexes = [models.Index("send_at", condition=Q(send_at__isnull=False), name="outbox")]
        constraints = [
            models.UniqueConstraint(fields=["channel", "alert"], name="each_alert_once"),
            models.UniqueConstraint(fields=["channel", "brief_day"], name="one_brief_a_day"),
            models.UniqueConstraint(
                fields=["channel", "incident", "kind"], name="each_notice_once"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} for {self.channel}"
