"""What a source's threads have in common."""

import logging
import threading
import traceback
from abc import ABC, abstractmethod

from django.db import InterfaceError, OperationalError, connection

from ingestion.base.locks import lock_if_free
from ingestion.collecting.budget import SourceMeter
from ingestion.collecting.health import show_error, show_state
from ingestion.models import Source
from ingestion.sources.base import Connector, Setup

log = logging.getLogger(__name__)

OUTAGE = (InterfaceError, OperationalError)
RETRY_SECONDS = 2.0
AFTER_BUG_SECONDS = 60


class SourceThread(threading.Thread, ABC):
    """Does one job for a source until stopped, unless another collector is doing it."""

    def __init__(self, source: Source) -> None:
        super().__init__(name=f"{type(self).__name__} {source.pk}", daemon=True)
        self.source = source
        self.stopping = threading.Event()
        self.connector: Connector | None = None

    @abstractmethod
    def work(self) -> None: ...

    def stop(self) -> None:
        self.stopping.set()
        if self.connector:
            self.connector.close()

    def connect(self) -> Connector:
        """A connector that starts from where the source's row says it has got to."""
        source = self.source
        source.refresh_from_db(fields=["cursor", "heard_until"])
        self.connector = source.kind(
            Setup(
                url=source.url,
                token=source.token,
                meter=SourceMeter(source.pk),
                cursor=source.cursor,
                heard_until=source.heard_until,
                profiles_url=source.profiles_url,
                search_only=source.search_only,
            )
        )
        if self.stopping.is_set():
            self.connector.close()
        return self.connector

    def run(self) -> None:
        while not self.stopping.is_set():
            pause = RETRY_SECONDS
            try:
                with lock_if_free(self.name) as mine:
                    if mine and not self._worked():
                        pause = AFTER_BUG_SECONDS
            except OUTAGE as error:
                log.warning("%s is waiting for the database: %s", self.source, error)
            connection.close()
            self.stopping.wait(pause)

    def _worked(self) -> bool:
        try:
            self.work()
        except Source.DoesNotExist:
            self.stopping.set()
        except OUTAGE:
            raise
        except Exception as error:
            log.error("%s failed\n%s", self.name, self.source.redacted(traceback.format_exc()))
            show_error(self.source, f"An internal error, which the log describes: {error!r}")
            show_state(self.source, Source.State.RETRYING)
            return False
        return True
