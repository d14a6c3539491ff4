"""How well a period was listened to, so that a gap is not mistaken for silence."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Prefetch, Q

from ingestion.models import Gap, Source

# A source that is well has been heard from within this time.
USUAL_LAG = timedelta(minutes=2)
WHOLE = 0.95


@dataclass(frozen=True)
class Coverage:
    share: float  # of the period, by the source that heard most of it
    is_partial: bool  # some source missed some of it
    is_live: bool  # or else its posts are from an archive, which is taken to be whole
    steady_since: datetime  # nothing has begun or resumed since


def coverage_of(start: datetime, end: datetime) -> Coverage:
    gaps = Gap.objects.filter(start__lt=end, end__gt=start).exclude(search=Gap.Search.COMPLETE)
    sources = Source.objects.filter(
        Q(is_active=True) | Q(heard_until__gt=start), heard_from__lt=end
    )
    heard, begun = [], start
    for source in sources.prefetch_related(Prefetch("gaps", gaps, to_attr="missed")):
        first = max(source.heard_from or start, start)
        last = min((source.heard_until or start) + USUAL_LAG, end)
        missed = [(max(gap.start, first), min(gap.end, last)) for gap in source.missed]
        length = last - first - sum((max(b - a, timedelta()) for a, b in missed), timedelta())
        heard.append((max(length / (end - start), 0), max((b for _, b in missed), default=start)))
        begun = max(begun, first)
    if not heard:
        return Coverage(1, False, False, start)
    share, resumed = max(heard)
    return Coverage(share, min(heard)[0] < WHOLE, True, max(begun, resumed))
