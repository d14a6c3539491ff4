"""The checks as Prometheus gauges. They are read from the database, so any web process will do."""

from collections.abc import Iterator
from datetime import datetime

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from newsrooms.health.checks import State
from newsrooms.health.report import check_everything

FIGURES = {
    "pulse_age_seconds": "Since a kind of process last got work done.",
    "feeds_active": "Feeds that are polled.",
    "feeds_failing": "Active feeds whose last poll failed.",
    "latest_article_age_seconds": "Since the latest article arrived.",
    "source_posts_per_minute": "Posts stored in the last minute.",
    "source_lag_seconds": "Since the moment up to which a source has been heard.",
    "waiting": "Articles due for a step, or messages not yet sent to a channel.",
    "longest_wait_seconds": "Since the first of those came due.",
    "set_aside": "Articles, posts and other rows that kept failing.",
    "posts": "Stored posts, estimated from a sample.",
    "post_bytes": "Size of the posts, with their tags, vectors and indexes.",
    "post_bytes_projected": "Where that levels off at the last day's rate.",
    "disk_free_bytes": "Free on the database's disk.",
    "backup_age_seconds": "Since the last backup that was made with --keep.",
}
LABELS = ["area", "check"]


class Metrics(Collector):
    def __init__(self, now: datetime) -> None:
        self.now = now

    def collect(self) -> Iterator[GaugeMetricFamily]:
        states = _gauge("state", "1 for the state that a check is in.", [*LABELS, "state"])
        figures = {name: _gauge(name, meaning, LABELS) for name, meaning in FIGURES.items()}
        for area, checks in check_everything(self.now):
            for check in checks:
                for state in State:
                    states.add_metric([area, check.key, state.value], state == check.state)
                for name, value in check.figures.items():
                    figures[name].add_metric([area, check.key], value)
        yield states
        yield from figures.values()


def _gauge(name: str, meaning: str, labels: list[str]) -> GaugeMetricFamily:
    return GaugeMetricFamily(f"intheknow_{name}", meaning, labels=labels)
