"""Saying in plain words why a tag scored well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linking.classifier import Classifier, probability
from linking.inputs import Table

MOST_REASONS = 3


@dataclass(frozen=True)
class Reason:
    """True of a tag whose first feature is at least `least`. The others say much the same."""

    text: str
    least: float
    features: tuple[str, ...]
    is_fallback: bool = False  # a weaker form of the reason before it


def main_reasons(
    reasons: Sequence[Reason], classifier: Classifier, table: Table, rows: NDArray[np.intp]
) -> list[list[str]]:
    """For each of the rows, the true reasons, starting with the one its score would miss most."""
    if not len(rows):
        return []
    inputs, ordinary = table[rows], np.median(table, axis=0)
    found: list[list[tuple[float, str]]] = [[] for _ in inputs]
    holds = np.zeros(len(inputs), bool)
    for reason in reasons:
        columns = classifier.inputs.columns(reason.features)
        holds = (inputs[:, columns[0]] >= reason.least) & ~(holds & reason.is_fallback)
        (holds_for,) = np.nonzero(holds)
        without = inputs[holds_for]
        without[:, columns] = ordinary[columns]
        for row, left in zip(holds_for, probability(classifier.relevance, without), strict=True):
            found[row].append((left, reason.text))
    return [[text for _, text in sorted(own)[:MOST_REASONS]] for own in found]
