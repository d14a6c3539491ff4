"""Putting messages in the outbox. Constraints see to it that each goes in once."""

from collections.abc import Iterable
from datetime import datetime

from celery import current_app
from django.db.models import Q, QuerySet

from ingestion.tasks import nudge
from newsrooms.alerts.models import Alert, Channel, Delivery

# By name, because the tasks import this.
DELIVERY_TASK = "newsrooms.alerts.tasks.deliver_messages"


def queue_alert(alert: Alert, now: datetime) -> None:
    """Call it in the transaction that creates the alert. One that is held goes nowhere."""
    if not alert.held:
        wanting = Channel.objects.filter(Q(rules=None) | Q(rules=alert.rule), sends_alerts=True)
        queue(wanting, Delivery.Kind.ALERT, now, alert=alert)


def queue(channels: Iterable[Channel], kind: Delivery.Kind, due: datetime, **about: object) -> None:
    deliveries = [
        Delivery(channel=channel, kind=kind, first_due_at=due, send_at=due, **about)
        for channel in channels
        if channel.is_active
    ]
    if Delivery.objects.bulk_create(deliveries, ignore_conflicts=True):
        nudge(current_app.signature(DELIVERY_TASK))


def send_again(deliveries: QuerySet[Delivery], now: datetime) -> int:
    """Under the same ids, however old they are. Returns how many, leaving out paused channels'."""
    count = deliveries.filter(channel__is_active=True).update(
        state=Delivery.State.WAITING, send_at=now, asked_again_at=now
    )
    nudge(current_app.signature(DELIVERY_TASK))
    return count
