"""Running a step batch by batch. A step takes `now` and returns how many rows it took."""

import time
from collections.abc import Callable
from datetime import datetime

from django.utils import timezone

from ingestion.base.progress import progress_bar

type Step = Callable[[datetime], int]


def sweep(step: Step, seconds: float) -> int:
    """Run until nothing is due or the time is up, so that a backlog never hogs a worker."""
    deadline = time.monotonic() + seconds
    total = 0
    while time.monotonic() < deadline and (taken := step(timezone.now())):
        total += taken
    return total


def exhaust(step: Step, now: datetime) -> None:
    """Run until nothing is due."""
    while step(now):
        pass


def finish(step: Step, now: datetime, label: str, due: int) -> None:
    """Run until nothing is due, with a progress bar."""
    if due:
        with progress_bar(label, due, " articles") as bar:

            def counted(at: datetime) -> int:
                bar.update(taken := step(at))
                return taken

            exhaust(counted, now)
