"""The thread that asks a source for things besides its stream."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.utils import timezone

from ingestion.collecting.health import show_error
from ingestion.collecting.searches import fill_a_gap, give_a_head_start
from ingestion.collecting.threads import SourceThread
from ingestion.collecting.upkeep import Upkeep
from ingestion.posts.profiles import look_up_authors, look_up_listed
from ingestion.sources.base import BudgetSpentError, Connector, SourceError

ROUND_SECONDS = 1.0
UPKEEP_SECONDS = 600.0
AFTER_REFUSAL_SECONDS = 3600


@dataclass
class Errand:
    do: Callable[[datetime], object]
    rest_seconds: float = 0
    failures: int = 0
    after: float = 0


class Errands(SourceThread):
    def work(self) -> None:
        errands = self._errands(self.connect())
        while not self.stopping.wait(ROUND_SECONDS):
            for errand in errands:
                if time.monotonic() >= errand.after:
                    errand.after = self._run(errand) + time.monotonic()

    def _errands(self, connector: Connector) -> list[Errand]:
        source = self.source
        errands = [Errand(partial(Upkeep(source).take_turn, connector), UPKEEP_SECONDS)]
        if connector.can_search:
            errands += [
                Errand(partial(do, source, connector)) for do in (fill_a_gap, give_a_head_start)
            ]
        if connector.most_profiles and not connector.is_paid:
            batch = (connector, source.network, connector.most_profiles)
            errands += [Errand(partial(do, *batch)) for do in (look_up_listed, look_up_authors)]
        return errands

    def _run(self, errand: Errand) -> float:
        """Returns how long it should rest. One that fails holds up no other."""
        try:
            with suppress(BudgetSpentError):
                errand.do(timezone.now())
        except SourceError as error:
            show_error(self.source, error)
            errand.failures += 1
            wait = (
                error.backoff.seconds(errand.failures) if error.backoff else AFTER_REFUSAL_SECONDS
            )
            return max(wait, errand.rest_seconds)
        errand.failures = 0
        return errand.rest_seconds
