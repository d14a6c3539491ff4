"""The paper's metrics, each with a 95% interval."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import scipy  # which loads `stats` on first use, and so spares every command a second
from numpy.typing import NDArray

from linking.inputs import Table

type Flags = NDArray[np.bool_]

FEWEST = 5  # cases that a figure must rest on
RESAMPLES = 500
TOP = 3


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class Outcomes(NamedTuple):
    """A row for each pair."""

    relevant: Flags
    predicted: Flags
    scores: Table


def auc(relevant: Flags, scores: Table) -> float:
    """The chance that a relevant pair outscores an irrelevant one. NaN without both."""
    others, own = np.sort(scores[~relevant]), scores[relevant]
    beaten = (
        others.searchsorted(own, "left") + others.searchsorted(own, "right")
    ) / 2  # ties halve
    return _ratio(beaten.sum(), len(others) * len(own))


def _f1(pairs: Outcomes) -> float:
    right = (pairs.relevant & pairs.predicted).sum()
    return _ratio(2 * right, pairs.relevant.sum() + pairs.predicted.sum())


def pair_metrics(pairs: Outcomes, articles: Sequence[int]) -> dict[str, Estimate | None]:
    """One article's pairs are not independent, so the intervals resample whole articles."""
    _, article_of = np.unique(articles, return_inverse=True)
    chance, count = np.random.default_rng(0), len(set(articles))
    resamples = []
    for _ in range(RESAMPLES):
        times_drawn = np.bincount(chance.integers(count, size=count), minlength=count)
        rows = np.repeat(np.arange(len(articles)), times_drawn[article_of])
        resamples.append(Outcomes(pairs.relevant[rows], pairs.predicted[rows], pairs.scores[rows]))

    def estimate(measure: Callable[[Outcomes], float], cases: int) -> Estimate | None:
        if cases < FEWEST:
            return None
        low, high = np.nanpercentile([measure(one) for one in resamples], [2.5, 97.5])
        return _bounded(measure(pairs), float(low), float(high), cases)

    relevant, predicted = int(pairs.relevant.sum()), int(pairs.predicted.sum())
    rarer = min(relevant, len(articles) - relevant)
    return {
        "Accuracy": estimate(lambda one: _share(one.relevant == one.predicted), len(articles)),
        "Precision": estimate(lambda one: _share(one.relevant[one.predicted]), predicted),
        "Recall": estimate(lambda one: _share(one.predicted[one.relevant]), relevant),
        "F1": estimate(_f1, relevant),
        "AUC": estimate(lambda one: auc(one.relevant, one.scores), rarer),
    }


def mean_of(values: Sequence[float]) -> Estimate | None:
    """With the paper's interval, from Student's t."""
    if len(values) < FEWEST:
        return None
    mean = float(np.mean(values))
    margin = float(
        scipy.stats.t.ppf(0.975, len(values) - 1) * scipy.stats.sem(np.array(values, float))
    )
    return _bounded(mean, mean - margin, mean + margin, len(values))


def ndcg(grades: Sequence[int], known: Sequence[int]) -> float:
    """Of the first three grades, against the best order of those known for the article."""
    return _gain(grades) / _gain(sorted(known, reverse=True))


def _gain(grades: Sequence[int]) -> float:
    return math.fsum(
        (2**grade - 1) / math.log2(rank + 1) for rank, grade in enumerate(grades[:TOP], 1)
    )


def _bounded(value: float, low: float, high: float, cases: int) -> Estimate:
    if math.isclose(low, high):  # every case came out the same, which is not certainty
        low, high = value - 3 / cases, value + 3 / cases
    return Estimate(value, max(low, 0), min(high, 1))


def _share(flags: Flags) -> float:
    return _ratio(flags.sum(), len(flags))


def _ratio(part: float | np.integer, whole: float | np.integer) -> float:
    return float(part / whole) if whole else math.nan
