"""Telling the operator, once, that a source or every feed has gone silent, and that it is over."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Feed, Source
from newsrooms.alerts.models import Channel, Delivery, Incident
from newsrooms.alerts.outbox import queue
from newsrooms.health.feeds import feeds_trouble, latest_arrival
from newsrooms.health.sources import source_trouble

FEEDS = "feeds"
# Counted from when the trouble was first seen here, so that a restart has time to reconnect.
PATIENCE = timedelta(minutes=15)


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
        yield Finding(f"source {source.pk}", str(source), source_trouble(source, now))
    feeds = list(Feed.objects.filter(is_active=True))
    if any(feed.downloaded_at for feed in feeds):
        yield Finding(FEEDS, "All feeds", feeds_trouble(feeds, latest_arrival(), now))
