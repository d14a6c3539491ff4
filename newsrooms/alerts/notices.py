"""Telling the operator, once, that a source or every feed has gone silent, and that it is over."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Feed, Source
from ingestion.timing import POLL_INTERVAL
from newsrooms.alerts.models import Channel, Delivery, Incident
from newsrooms.alerts.outbox import queue

FEEDS = "feeds"
# Counted from when the trouble was first seen here, so that a restart has time to reconnect.
PATIENCE = timedelta(minutes=15)
UNHEARD_AFTER = timedelta(minutes=15)
UNPOLLED_AFTER = 3 * POLL_INTERVAL
NO_NEWS_AFTER = timedelta(days=3)  # a small newsroom may publish nothing over a weekend


class Finding(NamedTuple):
    subject: str
    name: str
    trouble: str  # empty if all is well


@transaction.atomic
def review_silence(now: datetime) -> None:
    lock_for_transaction("incidents")
    ongoing = {incident.subject: incident for incident in Incident.objects.filter(ended_at=None)}
    for subject, name, trouble in _findings(now):
        incident = ongoing.pop(subject, None)
        if incident is None:
            if trouble:
                Incident.objects.create(subject=subject, name=name, cause=trouble, started_at=now)
        elif not trouble:
            _end(incident, now)
            told = Channel.objects.filter(deliveries__incident=incident, sends_notices=True)
            queue(told, Delivery.Kind.RECOVERY, now, incident=incident)
        elif not incident.is_announced and now - incident.started_at >= PATIENCE:
            incident.is_announced, incident.cause = True, trouble
            incident.save()
            operators = Channel.objects.filter(sends_notices=True)
            queue(operators, Delivery.Kind.SILENCE, now, incident=incident)
    for incident in ongoing.values():  # paused or deleted, which is no recovery
        _end(incident, now)
    Incident.objects.filter(is_announced=False).exclude(ended_at=None).delete()


def _end(incident: Incident, now: datetime) -> None:
    incident.ended_at = now
    incident.save()


def _findings(now: datetime) -> Iterator[Finding]:
    """What has never worked is still being set up, and has not gone silent."""
    for source in Source.objects.filter(is_active=True).exclude(heard_until=None):
        yield Finding(f"source {source.pk}", str(source), _source_trouble(source, now))
    feeds = list(Feed.objects.filter(is_active=True))
    if any(feed.downloaded_at for feed in feeds):
        yield Finding(FEEDS, "All feeds", _feed_trouble(feeds, now))


def _source_trouble(source: Source, now: datetime) -> str:
    if source.is_unwatched(now):
        return f"{Source.UNWATCHED}."
    if source.state in (Source.State.IDLE, Source.State.LIMITED):
        return ""
    if source.state not in (Source.State.STARTING, Source.State.COLLECTING):
        return f"{source.get_state_display()}."
    # While it catches up, posts arrive though `heard_until` is far behind.
    heard = max(filter(None, [source.heard_until, source.last_post_at]))
    return "Nothing is arriving." if now - heard > UNHEARD_AFTER else ""


def _feed_trouble(feeds: list[Feed], now: datetime) -> str:
    working = [feed for feed in feeds if not feed.failures]
    if not working:
        return "Every feed is failing."
    if not any(feed.polled_at and now - feed.polled_at < UNPOLLED_AFTER for feed in working):
        return "The feeds are not being polled."
    latest = Article.objects.order_by("pk").values_list("first_seen_at", flat=True).last()
    if latest and now - latest > NO_NEWS_AFTER:
        return f"The feeds answer, but have had no new article for {NO_NEWS_AFTER.days} days."
    return ""
