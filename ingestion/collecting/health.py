"""Keeping a source's row true to what is happening to it."""

import logging
from datetime import datetime, timedelta

from django.utils import timezone

from ingestion.models import Gap, Source
from ingestion.sources.deliveries import GapCause
from ingestion.text.plain import shorten, storable

log = logging.getLogger(__name__)

# A flapping connection makes one gap, and so costs one search.
GAPS_JOINED_WITHIN = timedelta(minutes=1)


def show_state(source: Source, state: Source.State) -> None:
    if source.state != state:
        Source.objects.filter(pk=source.pk, edited_at=source.edited_at).update(state=state)
        source.state = state


def show_error(source: Source, error: object) -> None:
    """It stays, with its time, until there is another or the source is saved."""
    message = shorten(storable(source.redacted(str(error))), 1000)
    log.warning("%s: %s", source, message)
    unedited = Source.objects.filter(pk=source.pk, edited_at=source.edited_at)
    unedited.update(last_error=message, last_error_at=timezone.now())


def record_gap(source: Source, start: datetime, end: datetime, cause: GapCause) -> None:
    just_before = source.gaps.filter(
        cause=cause, search="", end__range=(start - GAPS_JOINED_WITHIN, end)
    )
    if not just_before.update(end=end):
        Gap.objects.create(source=source, start=start, end=end, cause=cause)
