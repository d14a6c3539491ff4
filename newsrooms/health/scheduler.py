"""Celery's scheduler, with a pulse of its own, so that its faults are not blamed on workers."""

import logging
from typing import Any

from celery.beat import PersistentScheduler
from django.db import Error, connection
from django.utils import timezone

from ingestion.models import Pulse

log = logging.getLogger(__name__)


class PulsingScheduler(PersistentScheduler):
    def apply_async(self, entry: Any, *args: Any, **kwargs: Any) -> Any:
        sent = super().apply_async(entry, *args, **kwargs)  # no pulse unless the broker took it
        if entry.name == "worker's pulse":
            try:
                Pulse.record(Pulse.Process.BEAT, timezone.now())
            except Error as error:
                log.warning("The scheduler is waiting for the database: %s", error)
                connection.close()
        return sent
