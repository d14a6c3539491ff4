"""Whether messages reach each channel."""

from datetime import datetime, timedelta

from django.db.models import Count, Min

from newsrooms.alerts.models import Channel, Delivery
from newsrooms.health.checks import Check, State, seconds_since, time_since

LATE_AFTER = timedelta(minutes=10)
RECENT = timedelta(days=1)


def check_deliveries(now: datetime) -> list[Check]:
    outbox = Delivery.objects.filter(send_at__isnull=False).order_by().values_list("channel")
    waiting = {pk: rest for pk, *rest in outbox.annotate(Count("pk"), Min("send_at"))}
    checks = [
        _check(channel, *waiting.get(channel.pk, (0, now)), now=now)
        for channel in Channel.objects.all()
    ]
    summary, advice = "Alerts are shown only on the desk.", "Add a channel to have them sent."
    return checks or [Check("channels", "Channels", State.QUIET, summary, advice)]


def _check(channel: Channel, waiting: int, due_since: datetime, *, now: datetime) -> Check:
    state, summary = _verdict(channel, due_since, now)
    if waiting:
        summary += f" {waiting:,} {'is' if waiting == 1 else 'are'} waiting."
    errors = [channel.last_error] if channel.is_failing else []
    advice = "Check its address, then send it a test." if errors else ""
    figures = {"waiting": waiting, **seconds_since("longest_wait_seconds", due_since, now)}
    return Check(f"channel_{channel.pk}", channel.name, state, summary, advice, errors, figures)


def _verdict(channel: Channel, due_since: datetime, now: datetime) -> tuple[State, str]:
    if not channel.is_active:
        # One whose address is gone is paused for its owner, who needs to hear of it.
        if channel.is_failing and now - (channel.last_error_at or now) < RECENT:
            return State.WARNING, "Paused, after a message could not be sent."
        return State.QUIET, "Paused."
    if channel.is_failing:
        return State.BROKEN, "The last message could not be sent."
    if now - due_since > LATE_AFTER:
        return State.WARNING, f"Messages are {time_since(due_since, now)} late."
    if channel.last_sent_at is None:
        return State.QUIET, "Nothing has been sent yet."
    state = State.WELL if now - channel.last_sent_at < RECENT else State.QUIET
    return state, f"The last message was sent {time_since(channel.last_sent_at, now)} ago."
