"""Counts of people, as bars."""

from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Count, F
from django.db.models.functions import TruncHour

from ingestion.models import Hashtag
from ingestion.timing import LOOK_BACK
from linking.reaction.models import Reaction, Reading
from linking.reaction.reports import Report
from linking.reaction.surging import FEWEST_PEOPLE, SPAN, period_end

HOUR = timedelta(hours=1)
SPARKLINE_BARS = 16
SPARKLINE_HEIGHT = 24  # as in desk/now_row.html
LOWEST_TOP = 2 * FEWEST_PEOPLE  # of a scale, so that one person is no spike

type Point = tuple[datetime, int | None, bool]  # a bar, without its height


class Bar(NamedTuple):
    end: datetime
    people: int | None  # None where nothing was collected
    is_partial: bool
    height: int  # percent


class Chart(NamedTuple):
    title: str
    bars: list[Bar]
    peak: int


class Sparkline(NamedTuple):
    path: str  # for SVG: a stroke for each half hour that was measured
    peak: int


def charts_of(report: Report) -> list[Chart]:
    """Each on its own scale, since far more people discuss a subject than share one article."""
    series = [*report.series]
    if len(series) > 1 and series[-1][0] - series[-2][0] < SPAN / 2:
        del series[-2]  # the latest half hour is mostly the same posts
    return [
        _chart(
            f"People {title}, each half hour",
            [
                (end, getattr(counts, name), counts.is_partial) if counts else (end, None, True)
                for end, counts in series
            ],
        )
        for title, name in (("sharing it", "sharing"), ("discussing its subject", "discussing"))
        if report.collected
    ]


def chart_of_tag(hashtag: Hashtag) -> Chart | None:
    """The two days up to its latest stored use."""
    uses = hashtag.uses.exclude(person=None)
    if not (latest := uses.order_by("created_at").values_list("created_at", flat=True).last()):
        return None
    hours = uses.filter(created_at__gt=latest - LOOK_BACK).values_list(
        TruncHour("created_at", tzinfo=latest.tzinfo)
    )
    people = dict(hours.annotate(Count("person", distinct=True)))
    starts = [max(people) - HOUR * back for back in reversed(range(LOOK_BACK // HOUR))]
    points = [(start + HOUR, people.get(start, 0), False) for start in starts]
    return _chart("People using it in the posts collected, each hour", points)


def sparklines(reactions: Mapping[int, Reaction | None], now: datetime) -> dict[int, Sparkline]:
    """By article: its last hours, sharing and discussion together, ending with this moment."""
    first = period_end(now - SPAN / 2) - SPAN * (SPARKLINE_BARS - 1)
    people: dict[int, dict[int, int]] = {article: {} for article in reactions}
    readings = Reading.objects.filter(article__in=people, end__range=(first, now))
    for article, end, count in readings.exclude(coverage=0, post_ids=[]).values_list(
        "article", "end", F("sharing") + F("discussing")
    ):
        people[article][(end - first) // SPAN] = count
    for article, reaction in reactions.items():
        if reaction:
            people[article][SPARKLINE_BARS - 1] = reaction.sharing + reaction.discussing
    return {article: _sparkline(counts) for article, counts in people.items()}


def _chart(title: str, points: Iterable[Point]) -> Chart:
    points = list(points)
    peak = max(people or 0 for _, people, _ in points)
    top = max(peak, LOWEST_TOP)
    bars = [
        Bar(end, people, is_partial, 100 if people is None else 100 * people // top)
        for end, people, is_partial in points
    ]
    return Chart(title, bars, peak)


def _sparkline(counts: Mapping[int, int]) -> Sparkline:
    peak = max(counts.values(), default=0)
    scale = (SPARKLINE_HEIGHT - 1) / max(peak, LOWEST_TOP)
    strokes = (
        f"M{at}.5 {SPARKLINE_HEIGHT}v-{1 + round(count * scale)}" for at, count in counts.items()
    )
    return Sparkline("".join(strokes), peak)
