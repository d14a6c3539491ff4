"""Fitting a correction: a logistic regression that starts from the shipped log odds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import optimize, sparse

from linking.corrections import Correction, chance, log_odds
from linking.inputs import Table

# The penalty: how large each weight is expected to be, in log odds. A feature's is for one
# standard deviation. They were chosen on the earlier days of the two judged corpora.
BIAS, SLOPE, FEATURE, TAG = 0.7, 0.05, 0.15, 1.5
LEAST_SPREAD = 0.05  # or a feature that barely varies among a few labels would be magnified
# Reach grows with the root of the number of labels: 30 can move 0.9 no lower than 0.8.
LABELS_FOR_REACH_OF_ONE = 50
LONGEST_REACH = 4
# Readers' tags are all relevant, so however many there are, they only season people's grades.
READERS_SHARE = 0.25
# Labels are mostly on leading tags. Unlabelled ones below this score hold the rest in place.
TAIL_SCORE = 0.2
TAIL_SHARE = 3


@dataclass(frozen=True)
class Scored:
    """A pair as the shipped ranker saw it."""

    tag: str
    features: dict[str, float]
    shipped_score: float


@dataclass(frozen=True)
class Lesson(Scored):
    article: int
    is_relevant: bool
    by_readers: bool = False


def learn(lessons: Sequence[Lesson], candidates: Mapping[int, Sequence[Scored]]) -> Correction:
    """`candidates` are the leading pairs of the same articles, labelled or not."""
    graded = [lesson for lesson in lessons if not lesson.by_readers]
    readers = [lesson for lesson in lessons if lesson.by_readers]
    labelled = {(lesson.article, lesson.tag) for lesson in lessons}
    tail = [
        pair
        for article, own in candidates.items()
        for pair in own
        if pair.shipped_score < TAIL_SCORE and (article, pair.tag) not in labelled
    ]
    pairs = [*graded, *readers, *tail]
    answers = np.array(
        [lesson.is_relevant for lesson in [*graded, *readers]]
        + [pair.shipped_score for pair in tail]
    )
    sizes = [len(graded), len(readers), len(tail)]
    weight_of_each = [
        1,
        READERS_SHARE * min(1, len(graded) / max(len(readers), 1)),
        min(1, TAIL_SHARE * len(graded) / max(len(tail), 1)),
    ]

    names = sorted(graded[0].features)
    values = np.array([[pair.features[name] for name in names] for pair in pairs])
    centre, scale = values.mean(axis=0), FEATURE / values.std(axis=0).clip(min=LEAST_SPREAD)
    shipped = log_odds(shipped_scores(pairs))
    tags, tag_of_pair = np.unique([pair.tag for pair in pairs], return_inverse=True)
    shared = np.column_stack(
        [np.full(len(pairs), BIAS), SLOPE * shipped, (values - centre) * scale]
    )
    shared[len(graded) : len(lessons)] = 0  # a reader's tag speaks for that tag alone
    by_tag = sparse.eye(len(tags), format="csr")[tag_of_pair] * TAG
    table = sparse.hstack([shared, by_tag], "csr")

    found = _fit(table, shipped, answers, np.repeat(weight_of_each, sizes))
    (bias, slope), of_features, of_tags = np.split(found, [2, shared.shape[1]])
    labelled_tags = {tag for _, tag in labelled}
    return Correction(
        bias=round(float(BIAS * bias - centre @ (of_features * scale)), 4),
        slope=round(float(SLOPE * slope), 4),
        features=dict(zip(names, (of_features * scale).round(4).tolist(), strict=True)),
        tags={
            tag: weight
            for tag, weight in zip(tags.tolist(), (TAG * of_tags).round(3).tolist(), strict=True)
            if tag in labelled_tags
        },
        reach=round(min(math.sqrt(len(graded) / LABELS_FOR_REACH_OF_ONE), LONGEST_REACH), 4),
    )


def shipped_scores(pairs: Sequence[Scored]) -> Table:
    return np.array([pair.shipped_score for pair in pairs])


def corrected_scores(pairs: Sequence[Scored], correction: Correction) -> Table:
    return correction.scores(pairs, shipped_scores(pairs))


def losses(odds: Table, answers: Table) -> Table:
    """Log loss, from log odds."""
    each: Table = np.logaddexp(0, odds) - answers * odds
    return each


def _fit(table: sparse.csr_matrix, start: Table, answers: Table, weights: Table) -> Table:
    """scikit-learn's logistic regression takes neither a starting score nor a soft answer."""

    def cost_and_gradient(found: Table) -> tuple[float, Table]:
        odds = start + table @ found
        cost = weights @ losses(odds, answers) + found @ found / 2
        return float(cost), table.T @ (weights * (chance(odds) - answers)) + found

    nothing = np.zeros(table.shape[1])
    best: Table = optimize.minimize(cost_and_gradient, nothing, jac=True, method="L-BFGS-B").x
    return best
