"""The table that a classifier reads: a row for each of one article's tags."""

from collections.abc import Sequence
from functools import cached_property

import msgspec
import numpy as np
from numpy.typing import NDArray

from linking.meanings import name_meaning, stacked

type Table = NDArray[np.float64]


class Inputs(msgspec.Struct, frozen=True, dict=True):
    features: list[str]
    # Whether each feature comes twice more: its distance below the article's best, and its place.
    compared: bool = False
    # Directions in which the meanings of tags' names differ. These are the last columns.
    name_axes: list[list[float]] = []

    @cached_property
    def _axes(self) -> Table:
        return np.array(self.name_axes)

    def table(self, features: Sequence[dict[str, float]], spellings: Sequence[str]) -> Table:
        rows = [[own[name] for name in self.features] for own in features]
        parts = [values := np.array(rows).reshape(-1, len(self.features))]
        if self.compared:
            ahead = (values[np.newaxis] > values[:, np.newaxis]).sum(axis=1)
            parts += [values.max(axis=0, initial=-np.inf) - values, np.log1p(ahead)]
        if self.name_axes:
            parts.append(stacked(map(name_meaning, spellings)) @ self._axes.T)
        return np.hstack(parts)

    def columns(self, names: Sequence[str]) -> list[int]:
        """Of these features, then of their comparisons."""
        starts = range(0, len(self.features) * (3 if self.compared else 1), len(self.features))
        return [start + self.features.index(name) for start in starts for name in names]
