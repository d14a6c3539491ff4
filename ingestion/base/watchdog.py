"""Ending a process whose work hangs, so that it is started again and the lease runs out.

Celery's time limits work on neither its solo pool nor its threads. This timer is written in C,
so it fires even while a library holds the interpreter, and it logs where each thread was.
"""

import faulthandler
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from ingestion.base.leases import LEASE_TIME

QUICK_LIMIT = LEASE_TIME / 2  # which leaves the worker the other half for the rest of its work
SLOW_LIMIT = LEASE_TIME * 2
STANDARD_ERROR = 2

_deadlines: list[float] = []
_lock = threading.Lock()


@contextmanager
def watchdog(limit: timedelta) -> Iterator[None]:
    deadline = time.monotonic() + limit.total_seconds()
    with _lock:
        _deadlines.append(deadline)
        _wind()
    try:
        yield
    finally:
        with _lock:
            _deadlines.remove(deadline)
            _wind()


def _wind() -> None:
    """A process has one such timer, so it is set for whichever thread has least time left."""
    if _deadlines:
        seconds = max(min(_deadlines) - time.monotonic(), 0.001)
        faulthandler.dump_traceback_later(seconds, exit=True, file=STANDARD_ERROR)
    else:
        faulthandler.cancel_dump_traceback_later()
