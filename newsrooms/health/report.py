"""Every check, in the order in which a fault spreads."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from newsrooms.health.backlog import check_backlog
from newsrooms.health.checks import Check
from newsrooms.health.deliveries import check_deliveries
from newsrooms.health.feeds import check_feeds
from newsrooms.health.processes import check_processes
from newsrooms.health.setbacks import check_setbacks
from newsrooms.health.sources import check_sources
from newsrooms.health.storage import check_storage

AREAS: dict[str, Callable[[datetime], list[Check]]] = {
    "processes": check_processes,
    "feeds": check_feeds,
    "sources": check_sources,
    "backlog": check_backlog,
    "failures": check_setbacks,
    "deliveries": check_deliveries,
    "storage": check_storage,
}


class Area(NamedTuple):
    name: str
    checks: list[Check]


def check_everything(now: datetime) -> list[Area]:
    return [Area(name, check(now)) for name, check in AREAS.items()]


def troubles(now: datetime) -> list[str]:
    """A line for each thing that is wrong, fit for any member of staff. Quiet is not trouble."""
    checks = (check for area in check_everything(now) for check in area.checks)
    return [str(check) for check in checks if check.is_trouble]
