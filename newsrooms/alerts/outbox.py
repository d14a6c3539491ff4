"""Putting messages in the outbox. Constraints see to it that each goes in once."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from celery import current_app
from django.db.models import OuterRef, Q, QuerySet

from ingestion.tasks import nudge
from newsrooms.alerts.deciding import BETWEEN_ALERTS, FIRST, GROWTH, REMEMBERED
from newsrooms.alerts.models import Alert, Channel, Delivery, Rule

SAME_NEWS_WITHIN = timedelta(hours=6)
# By name, because the tasks import this.
DELIVERY_TASK = "newsrooms.alerts.tasks.deliver_messages"


def queue_alert(alert: Alert, now: datetime) -> None:
    """Call it in the transaction that creates the alert. One that is held goes nowhere."""
    if not alert.held:
        channels = channels_following(alert.rule).exclude(pk__in=_told_already(alert))
        queue(channels, Delivery.Kind.ALERT, now, alert=alert)


def channels_following(rule: Rule | OuterRef | None) -> QuerySet[Channel]:
    return Channel.objects.filter(Q(rules=None) | Q(rules=rule), sends_alerts=True, is_active=True)


def _told_already(alert: Alert) -> QuerySet[Delivery, int]:
    """The channels that another rule has given the same news, or news that was then muted."""
    lately = SAME_NEWS_WITHIN if alert.occasion == FIRST else BETWEEN_ALERTS
    is_same = Q(raised_at__gt=alert.raised_at - lately, most_people__gt=alert.most_people / GROWTH)
    is_muted = Q(is_muted=True, last_surged_at__gt=alert.raised_at - REMEMBERED)
    others = Alert.objects.exclude(rule=alert.rule)
    same = others.filter(is_same | is_muted, articles__in=alert.articles.all())
    return Delivery.objects.filter(alert__in=same).values_list("channel", flat=True)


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
