"""An article's reaction as bars."""

from datetime import datetime
from typing import NamedTuple

from linking.reaction.reports import Report


class Bar(NamedTuple):
    end: datetime
    people: int | None  # None where nothing was collected
    height: int  # percent
    is_partial: bool


class Chart(NamedTuple):
    title: str
    bars: list[Bar]
    peak: int


def charts_of(report: Report) -> list[Chart]:
    """Each on its own scale, since far more people discuss a subject than share one article."""
    charts = []
    for title, name in (
        ("People sharing it", "sharing"),
        ("People discussing its subject", "discussing"),
    ):
        peak = max((getattr(counts, name) for counts in report.collected), default=0)
        bars = [
            Bar(
                end, people := getattr(counts, name), 100 * people // (peak or 1), counts.is_partial
            )
            if counts
            else Bar(end, None, 100, True)
            for end, counts in report.series
        ]
        charts.append(Chart(title, bars, peak))
    return charts if report.collected else []
