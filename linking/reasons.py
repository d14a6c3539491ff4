"""Saying in plain words why a tag scored well."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from linking.classifier import Classifier, Table, probability

MOST_REASONS = 3


@dataclass(frozen=True)
class Reason:
    """True of a tag whose first feature is at least `least`. The others say much the same."""

    text: str
    least: float
    features: tuple[str, ...]
    is_fallback: bool = False  # a weaker form of the reason before it


def main_reasons(
    reasons: Sequence[Reason], classifier: Classifier, inputs: Table
) -> list[list[str]]:
    """For each tag, the true reasons, starting with the one that its score would miss most."""
    if not len(inputs):
        return []
    ordinary = np.median(inputs, axis=0)
    found: list[list[tuple[float, str]]] = [[] for _ in inputs]
    holds = np.zeros(len(inputs), bool)
    for reason in reasons:
        columns = [classifier.features.index(name) for name in reason.features]
        holds = (inputs[:, columns[0]] >= reason.least) & ~(holds & reason.is_fallback)
        (holds_for,) = np.nonzero(holds)
        without = inputs[holds_for]
        without[:, columns] = ordinary[columns]
        for row, left in zip(holds_for, probability(classifier.relevance, without), strict=True):
            found[row].append((left, reason.text))
    return [[text for _, text in sorted(own)[:MOST_REASONS]] for own in found]
