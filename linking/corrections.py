"""What a newsroom's labels have taught: a bounded shift of the shipped ranker's log odds."""

from collections.abc import Sequence
from typing import Protocol

import msgspec
import numpy as np

from linking.inputs import Table

CERTAIN = 1e-4  # no score is taken to be nearer than this to 0 or 1
# People label leading and doubtful tags, which says little about the long tail of hopeless ones.
# So a rise fades out between these two shipped scores.
HOPELESS, PLAUSIBLE = 0.005, 0.1


class Correctable(Protocol):
    @property
    def tag(self) -> str: ...
    @property
    def features(self) -> dict[str, float]: ...


class Shift(msgspec.Struct, frozen=True):
    """What to add to one of the shipped ranker's log odds."""

    bias: float = 0
    slope: float = 0  # of the shipped log odds
    features: dict[str, float] = {}
    tags: dict[str, float] = {}

    def of(self, tags: Sequence[Correctable], shipped_log_odds: Table) -> Table:
        own = np.array([self._of_one(tag) for tag in tags])
        shifts: Table = self.bias + self.slope * shipped_log_odds + own
        return shifts

    def _of_one(self, tag: Correctable) -> float:
        weighted = sum(weight * tag.features[name] for name, weight in self.features.items())
        return weighted + self.tags.get(tag.tag, 0)


class Correction(msgspec.Struct, frozen=True):
    """With no weights it changes nothing."""

    relevance: Shift = Shift()
    specificity: Shift = Shift()
    reach: float = 0  # the furthest that it may move any log odds

    def scores(self, tags: Sequence[Correctable], shipped: Table) -> Table:
        if not self.reach:
            return shipped
        before = log_odds(shipped)
        shift = self.relevance.of(tags, before)
        return chance(before + shift.clip(-self.reach, self.reach * headroom(before)))

    def specificities(self, tags: Sequence[Correctable], shipped: Table) -> Table:
        if not self.reach:
            return shipped
        before = log_odds(shipped)
        return chance(before + self.specificity.of(tags, before).clip(-self.reach, self.reach))


def headroom(shipped_log_odds: Table) -> Table:
    """How much of its reach a correction may use to raise each score."""
    room: Table = np.interp(shipped_log_odds, log_odds(np.array([HOPELESS, PLAUSIBLE])), [0, 1])
    return room


def log_odds(chances: Table) -> Table:
    bounded = chances.clip(CERTAIN, 1 - CERTAIN)
    odds: Table = np.log(bounded / (1 - bounded))
    return odds


def chance(odds: Table) -> Table:
    """Of log odds, without overflow."""
    chances: Table = (1 + np.tanh(odds / 2)) / 2
    return chances
