"""The collector: one process that keeps threads running for each active source."""

import logging
import threading
from datetime import datetime, timedelta

from django.db import Error, connection
from django.utils import timezone

from ingestion.collecting.errands import Errands
from ingestion.collecting.runner import SourceRunner
from ingestion.collecting.threads import SourceThread
from ingestion.models import Pulse, Source

log = logging.getLogger(__name__)

WATCH_SECONDS = 1.0
SHOWN_ALIVE_EVERY = timedelta(seconds=10)
STOP_SECONDS = 5  # a request that hangs is not waited for

type Threads = dict[tuple[int, datetime, type[SourceThread]], SourceThread]


def collect(stop: threading.Event) -> None:
    """Follow the source rows until `stop` is set. An edited source is connected anew."""
    threads: Threads = {}
    try:
        while not stop.is_set():
            try:
                _match_threads_to_sources(threads)
                Pulse.record(Pulse.Process.COLLECTOR, timezone.now())
            except Error as error:
                log.warning("The collector is waiting for the database: %s", error)
                connection.close()
            stop.wait(WATCH_SECONDS)
    finally:
        for thread in threads.values():
            thread.stop()
        for thread in threads.values():
            thread.join(STOP_SECONDS)
        connection.close()


def _match_threads_to_sources(threads: Threads) -> None:
    now = timezone.now()
    active = Source.objects.filter(is_active=True).exclude(state=Source.State.REFUSED)
    active.exclude(watched_at__gt=now - SHOWN_ALIVE_EVERY).update(watched_at=now)
    wanted = {
        (source.pk, source.edited_at, job): source
        for job in (SourceRunner, Errands)
        for source in active.all()  # each thread has a copy of its own
    }
    for key in threads.keys() - wanted.keys():
        threads[key].stop()
        if not threads[key].is_alive():
            del threads[key]
    for key in wanted.keys() - threads.keys():
        threads[key] = key[2](wanted[key])
        threads[key].start()
