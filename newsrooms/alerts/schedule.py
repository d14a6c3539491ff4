"""When the morning brief is sent."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

from newsrooms.alerts.models import Channel, Delivery
from newsrooms.alerts.outbox import queue

BRIEF_FRESH_FOR = timedelta(hours=3)


def queue_due_briefs(now: datetime) -> None:
    """A channel has one for each date in the newsroom, whatever the clocks do on that date."""
    zone = timezone.get_default_timezone()
    today = now.astimezone(zone).date()
    for day in (today - timedelta(days=1), today):  # one for 23:59 may be noticed after midnight
        for channel in Channel.objects.filter(sends_brief=True).exclude(deliveries__brief_day=day):
            # A time that the clocks skip comes an hour later, and one they repeat comes first.
            due = datetime.combine(day, channel.brief_time, zone).astimezone(UTC)
            if due <= now < due + BRIEF_FRESH_FOR:
                queue([channel], Delivery.Kind.BRIEF, due, brief_day=day)
