"""The step that sends what is in the outbox.

The lease is on the channel, so each channel has one message under way and waits for no other.
A worker that is killed after sending leaves its message waiting, and it is sent a second time.
"""

import logging
import time
from datetime import datetime, timedelta

from django.db.models import F

from ingestion.base.http import each_at_once
from ingestion.base.leases import Lease, claim
from newsrooms.alerts.channels import TRANSPORTS
from newsrooms.alerts.channels.base import AddressError, Envelope
from newsrooms.alerts.channels.errors import SendError
from newsrooms.alerts.contents import message_of
from newsrooms.alerts.models import Channel, Delivery
from newsrooms.alerts.schedule import BRIEF_FRESH_FOR

log = logging.getLogger(__name__)

BATCH = 50
FIRST_BACKOFF = timedelta(seconds=30)
LONGEST_BACKOFF = timedelta(minutes=10)
GIVE_UP_AFTER = timedelta(days=1)


def deliver_due(now: datetime) -> int:
    """Try one message for each channel that has any due. Returns how many channels were taken."""
    started = time.monotonic()
    due = Delivery.objects.filter(send_at__lte=now)
    leases = claim(Channel.objects.filter(pk__in=due.values("channel")), "free_at", now, BATCH)
    under_way: dict[Lease[Channel], tuple[Delivery, Envelope]] = {}
    for lease in leases:
        with lease.logging_failure() as channel:
            if taken := _take_next(channel, now):
                under_way[lease] = taken
            else:
                lease.finish(now)
    for lease, outcome in each_at_once(lambda one: _send(under_way[one][1]), under_way, BATCH):
        with lease.isolated() as channel:
            error = outcome.result()
            _record(under_way[lease][0], error, now)
            pause = max(TRANSPORTS[channel.kind].pause, error.retry_after if error else timedelta())
            # A pause runs from the answer, which may have been slow to come.
            elapsed = timedelta(seconds=time.monotonic() - started)
            lease.finish(now + elapsed + pause if pause else now)
    return len(leases)


def send_test(channel: Channel, now: datetime) -> SendError | None:
    """At once and only once, even if the channel is paused. It goes in the log like any other."""
    delivery = Delivery(channel=channel, kind=Delivery.Kind.TEST, first_due_at=now, attempts=1)
    error = _send(_envelope(delivery, now))
    delivery.save()
    _record(delivery, error, now)
    return error


def _take_next(channel: Channel, now: datetime) -> tuple[Delivery, Envelope] | None:
    for delivery in channel.deliveries.filter(send_at__lte=now).order_by("pk"):
        if reason := _reason_to_drop(delivery, now):
            state = Delivery.State.FAILED if delivery.error else Delivery.State.DROPPED
            _update(delivery, state=state, send_at=None, error=f"{reason} {delivery.error}".strip())
            continue
        _update(delivery, attempts=F("attempts") + 1)
        try:
            return delivery, _envelope(delivery, now)
        except Exception:  # it must not hold up the messages behind it
            log.exception("Delivery %s could not be put into words", delivery.pk)
            _put_off(delivery, SendError("The message could not be written. See the log."), now)
    return None


def _reason_to_drop(delivery: Delivery, now: datetime) -> str:
    if not delivery.channel.is_active:
        return "The channel was turned off."
    fresh_for = BRIEF_FRESH_FOR if delivery.kind == Delivery.Kind.BRIEF else GIVE_UP_AFTER
    if now - (delivery.asked_again_at or delivery.first_due_at) >= fresh_for:
        return "It became too old to send."
    if (incident := delivery.incident) and incident.ended_at and not delivery.asked_again_at:
        was_told = incident.deliveries.filter(channel=delivery.channel, sent_at__isnull=False)
        if not was_told.exists():
            return "The silence was over before it could be reported."
    return ""


def _envelope(delivery: Delivery, now: datetime) -> Envelope:
    message = message_of(delivery, now)
    key = str(delivery.key)
    return Envelope(delivery.channel, message, key, delivery.first_due_at, delivery.reached)


def _send(envelope: Envelope) -> SendError | None:
    try:
        TRANSPORTS[envelope.channel.kind].send(envelope)
    except SendError as error:
        return error
    except AddressError as error:
        return SendError(str(error), is_permanent=True)
    except Exception as error:  # whose own words may hold the address
        return SendError(f"Sending failed unexpectedly ({type(error).__name__}).")
    return None


def _record(delivery: Delivery, error: SendError | None, now: datetime) -> None:
    # If the address was changed meanwhile, the outcome says nothing about the new one.
    channel = Channel.objects.filter(pk=delivery.channel_id, address=delivery.channel.address)
    if error is None:
        channel.update(last_sent_at=now)
        _update(
            delivery, state=Delivery.State.SENT, send_at=None, sent_at=now, error="", reached=[]
        )
        return
    log.warning("%s was not sent: %s", delivery, error)
    channel.update(last_error=str(error), last_error_at=now)
    if error.reached:
        _update(delivery, reached=[*delivery.reached, *error.reached])
    if error.is_gone:
        channel.update(is_active=False)
    if error.is_permanent or delivery.kind == Delivery.Kind.TEST:
        _update(delivery, state=Delivery.State.FAILED, send_at=None, error=str(error))
    else:
        _put_off(delivery, error, now)


def _put_off(delivery: Delivery, error: SendError, now: datetime) -> None:
    backoff = min(FIRST_BACKOFF * 2 ** min(delivery.attempts, 10), LONGEST_BACKOFF)
    _update(delivery, send_at=now + max(backoff, error.retry_after), error=str(error))


def _update(delivery: Delivery, **changes: object) -> None:
    Delivery.objects.filter(pk=delivery.pk).update(**changes)
