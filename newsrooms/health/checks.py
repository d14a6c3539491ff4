"""What a check says."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from django.db.models import TextChoices
from django.utils.timesince import timesince


class State(TextChoices):
    WELL = "well", "Working"
    QUIET = "quiet", "Quiet"  # nothing is happening, and nothing is wrong
    UNKNOWN = "unknown", "Cannot tell"  # because of a fault that another check reports
    WARNING = "warning", "Needs a look"
    BROKEN = "broken", "Broken"


@dataclass(frozen=True)
class Check:
    key: str  # for machines, so it outlasts a change of name
    name: str
    state: State
    summary: str  # for any member of staff, so it quotes no error and no address
    advice: str = ""
    errors: Sequence[str] = ()
    figures: Mapping[str, float] = field(default_factory=dict)  # named in metrics.py

    @property
    def is_trouble(self) -> bool:
        return self.state in (State.WARNING, State.BROKEN)

    def __str__(self) -> str:
        return f"{self.name}: {self.summary}"


def time_since(then: datetime, now: datetime) -> str:
    if now - then < timedelta(minutes=1):
        return "under a minute"
    return timesince(then, now, depth=1).replace("\N{NO-BREAK SPACE}", " ")


def seconds_since(name: str, then: datetime | None, now: datetime) -> dict[str, float]:
    """A figure, which is left out if the thing has never happened."""
    return {name: max((now - then).total_seconds(), 0)} if then else {}
