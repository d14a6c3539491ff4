"""An article's reaction as the desk and the API show it."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from ingestion.models import Article
from ingestion.posts.links import posts_linking_to
from ingestion.timing import CURRENT_FOR
from linking.reaction.highlights import Highlights, highlights_of
from linking.reaction.models import Counts, Reaction, Reading
from linking.reaction.surging import SPAN, period_end

# Measuring rests for a minute at most, so an older reaction means that it has stopped.
STALE_AFTER = timedelta(minutes=10)


@dataclass(frozen=True)
class Report:
    now: Reaction | None
    # The half hours of its first day, and of a revival. None was not collected. Last may be `now`.
    series: list[tuple[datetime, Counts | None]]
    sharers: int  # in all the posts that are still stored
    highlights: Highlights

    @property
    def collected(self) -> list[Counts]:
        return [counts for _, counts in self.series if counts]

    @property
    def has_gaps(self) -> bool:
        return any(counts is None or counts.is_partial for _, counts in self.series)


def report_on(article: Article, now: datetime) -> Report:
    reaction = if_fresh(Reaction.objects.filter(article=article).first(), now)
    ends = sorted(
        {*_half_hours(article.published_at, now), *_half_hours(article.current_from, now)}
    )
    readings = {one.end: one for one in article.readings.filter(end__in=ends)}
    noted = [id for counts in (*readings.values(), reaction) if counts for id in counts.post_ids]
    series: list[tuple[datetime, Counts | None]] = [
        (end, _if_collected(readings.get(end))) for end in ends
    ]
    if reaction and not (ends and reaction.end <= ends[-1]):
        series.append((reaction.end, reaction))
    return Report(
        now=reaction,
        series=series,
        sharers=posts_linking_to(article).filter(weight__gt=0).values("person").distinct().count(),
        highlights=highlights_of(article, noted, now),
    )


def _half_hours(start: datetime, now: datetime) -> list[datetime]:
    """The ends of those that are over, in the day from then."""
    first, last = (
        period_end(start + timedelta.resolution),
        min(period_end(start + CURRENT_FOR), now),
    )
    return [first + SPAN * step for step in range((last - first) // SPAN + 1)]


def if_fresh(reaction: Reaction | None, now: datetime) -> Reaction | None:
    return reaction if reaction and now - reaction.end < STALE_AFTER else None


def _if_collected(reading: Reading | None) -> Reading | None:
    return reading if reading and (reading.coverage or reading.post_ids) else None
