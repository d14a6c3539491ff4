"""The thread that asks a source for things besides its stream."""

import time
from contextlib import suppress
from datetime import datetime

from django.utils import timezone

from ingestion.collecting.health import show_error
from ingestion.collecting.searches import fill_a_gap, give_a_head_start
from ingestion.collecting.threads import SourceThread
from ingestion.collecting.upkeep import Upkeep
from ingestion.models import Source
from ingestion.posts.profiles import look_up_authors, look_up_listed
from ingestion.sources.base import BudgetSpentError, Connector, SourceError

ROUND_SECONDS = 1.0
UPKEEP_SECONDS = 600.0
AFTER_REFUSAL_SECONDS = 3600


class Errands(SourceThread):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.upkeep = Upkeep(source)
        self.upkeep_after = 0.0

    def work(self) -> None:
        connector, failures = self.connect(), 0
        while not self.stopping.wait(ROUND_SECONDS):
            try:
                with suppress(BudgetSpentError):
                    self._round(connector, timezone.now())
                failures = 0
            except SourceError as error:
                show_error(self.source, error)
                wait = error.backoff.seconds(failures) if error.backoff else AFTER_REFUSAL_SECONDS
                self.stopping.wait(wait)
                failures += 1

    def _round(self, connector: Connector, now: datetime) -> None:
        if time.monotonic() >= self.upkeep_after:
            self.upkeep_after = time.monotonic() + UPKEEP_SECONDS
            self.upkeep.take_turn(connector, now)
        if connector.can_search:
            fill_a_gap(self.source, connector, now)
            give_a_head_start(self.source, connector, now)
        if connector.most_profiles and not connector.is_paid:
            look_up_listed(connector, self.source.network, connector.most_profiles, now)
            look_up_authors(connector, self.source.network, connector.most_profiles, now)
