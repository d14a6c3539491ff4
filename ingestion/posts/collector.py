"""The collector: one process that keeps a thread running for each active source."""

import logging
import threading
from datetime import datetime

from django.db import Error, connection

from ingestion.models import Source
from ingestion.posts.runner import SourceRunner

log = logging.getLogger(__name__)

WATCH_SECONDS = 1.0


def collect(stop: threading.Event) -> None:
    """Follow the source rows until `stop` is set. An edited source is connected anew."""
    runners: dict[tuple[int, datetime], SourceRunner] = {}
    try:
        while not stop.is_set():
            try:
                _match_runners_to_sources(runners)
            except Error as error:
                log.warning("The collector is waiting for the database: %s", error)
                connection.close()
            stop.wait(WATCH_SECONDS)
    finally:
        for runner in runners.values():
            runner.stop.set()
        for runner in runners.values():
            runner.join()
        connection.close()


def _match_runners_to_sources(runners: dict[tuple[int, datetime], SourceRunner]) -> None:
    active = Source.objects.filter(is_active=True).exclude(state=Source.State.REFUSED)
    sources = {(source.pk, source.edited_at): source for source in active}
    for key in runners.keys() - sources.keys():
        runners[key].stop.set()
        if not runners[key].is_alive():
            del runners[key]
    for key in sources.keys() - runners.keys():
        runners[key] = SourceRunner(sources[key])
        runners[key].start()
