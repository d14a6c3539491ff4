"""Fitting a correction: a logistic regression that starts from the shipped log odds."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, sparse

from linking.corrections import Correction, Shift, chance, log_odds
from linking.inputs import Table


@dataclass(frozen=True)
class Penalty:
    """How large each weight is expected to be, in log odds."""

    bias: float
    slope: float
    feature: float  # for one standard deviation
    tag: float
    # A tag is labelled where it looked likely, so its record flatters it on other articles.
    most_for_tag: float = math.inf


# Chosen on the earlier days of the two judged corpora.
RELEVANCE = Penalty(bias=0.7, slope=0.2, feature=0.15, tag=1, most_for_tag=1)
SPECIFICITY = Penalty(bias=0.5, slope=0, feature=0.2, tag=1)
LEAST_SPREAD = 0.05  # or a feature that barely varies among a few labels would be magnified
# Reach grows with the root of the number of labels: 30 can move 0.9 no lower than 0.8.
LABELS_FOR_REACH_OF_ONE = 50
LONGEST_REACH = 4
# Readers' tags are all relevant, so however many there are, they only season people's grades.
READERS_SHARE = 0.25
# Labels are mostly on leading tags. Unlabelled ones below this score count as irrelevant.
TAIL_SCORE = 0.2
TAIL_SHARE = 3


@dataclass(frozen=True)
class Scored:
    """A pair as the shipped ranker saw it."""

    tag: str
    features: dict[str, float]
    shipped_score: float
    shipped_specificity: float = field(default=0.5, kw_only=True)  # labels do not keep it


@dataclass(frozen=True)
class Lesson(Scored):
    article: int
    is_relevant: bool
    by_readers: bool = False
    is_specific: bool = False

    @property
    def grade(self) -> int:
        return self.is_relevant * (1 + self.is_specific)


type Candidates = Mapping[int, Sequence[Scored]]  # each article's leading pairs, labelled or not


@dataclass(frozen=True)
class _Row:
    pair: Scored
    shipped: float
    answer: bool
    weight: float = 1
    is_of_tag_alone: bool = False


def learn(lessons: Sequence[Lesson], candidates: Candidates) -> Correction:
    graded = [lesson for lesson in lessons if not lesson.by_readers]
    tags = {lesson.tag for lesson in lessons}
    return Correction(
        relevance=_shift(_relevance_rows(lessons, candidates), tags, RELEVANCE),
        specificity=_shift(_specificity_rows(graded, candidates), tags, SPECIFICITY),
        reach=round(min(math.sqrt(len(graded) / LABELS_FOR_REACH_OF_ONE), LONGEST_REACH), 4),
    )


def _relevance_rows(lessons: Sequence[Lesson], candidates: Candidates) -> list[_Row]:
    graded = [lesson for lesson in lessons if not lesson.by_readers]
    readers = [lesson for lesson in lessons if lesson.by_readers]
    labelled = {(lesson.article, lesson.tag) for lesson in lessons}
    tail = [
        pair
        for article in sorted({lesson.article for lesson in lessons})
        for pair in candidates.get(article, ())
        if pair.shipped_score < TAIL_SCORE and (article, pair.tag) not in labelled
    ]
    of_reader = READERS_SHARE * min(1, len(graded) / max(len(readers), 1))
    of_tail = min(1, TAIL_SHARE * len(graded) / max(len(tail), 1))
    return [
        *(_Row(one, one.shipped_score, one.is_relevant) for one in graded),
        *(_Row(one, one.shipped_score, True, of_reader, is_of_tag_alone=True) for one in readers),
        *(_Row(one, one.shipped_score, False, of_tail) for one in tail),
    ]


def _specificity_rows(graded: Sequence[Lesson], candidates: Candidates) -> list[_Row]:
    return [
        _Row(pair, pair.shipped_specificity, lesson.is_specific)
        for lesson in graded
        for pair in candidates.get(lesson.article, ())
        if lesson.is_relevant and pair.tag == lesson.tag
    ]


def _shift(rows: Sequence[_Row], labelled_tags: set[str], penalty: Penalty) -> Shift:
    if not rows:
        return Shift()
    names = sorted(rows[0].pair.features)
    values = np.array([[row.pair.features[name] for name in names] for row in rows])
    centre = values.mean(axis=0)
    scale = penalty.feature / values.std(axis=0).clip(min=LEAST_SPREAD)
    shipped = log_odds(np.array([row.shipped for row in rows]))
    shared = np.column_stack(
        [np.full(len(rows), penalty.bias), penalty.slope * shipped, (values - centre) * scale]
    )
    shared[[row.is_of_tag_alone for row in rows]] = 0
    tags, tag_of_row = np.unique([row.pair.tag for row in rows], return_inverse=True)
    is_kept = np.array([tag in labelled_tags for tag in tags.tolist()])
    by_tag = sparse.eye(len(tags), format="csr")[tag_of_row][:, is_kept] * penalty.tag

    answers, weights = np.array([(row.answer, row.weight) for row in rows], float).T
    found = _fit(sparse.hstack([shared, by_tag], "csr"), shipped, answers, weights)
    (bias, slope), of_features, of_tags = np.split(found, [2, shared.shape[1]])
    of_tags = (penalty.tag * of_tags).clip(max=penalty.most_for_tag)
    return Shift(
        bias=round(float(penalty.bias * bias - centre @ (of_features * scale)), 4),
        slope=round(float(penalty.slope * slope), 4),
        features=dict(zip(names, (of_features * scale).round(4).tolist(), strict=True)),
        tags=dict(zip(tags[is_kept].tolist(), of_tags.round(3).tolist(), strict=True)),
    )


def corrected_scores(pairs: Sequence[Scored], correction: Correction) -> Table:
    return correction.scores(pairs, np.array([pair.shipped_score for pair in pairs]))


def corrected_specificities(pairs: Sequence[Scored], correction: Correction) -> Table:
    return correction.specificities(pairs, np.array([pair.shipped_specificity for pair in pairs]))


def losses(odds: Table, answers: Table) -> Table:
    """Log loss, from log odds."""
    each: Table = np.logaddexp(0, odds) - answers * odds
    return each


def _fit(table: sparse.csr_matrix, start: Table, answers: Table, weights: Table) -> Table:
    """scikit-learn's logistic regression takes no starting score."""

    def cost_and_gradient(found: Table) -> tuple[float, Table]:
        odds = start + table @ found
        cost = weights @ losses(odds, answers) + found @ found / 2
        return float(cost), table.T @ (weights * (chance(odds) - answers)) + found

    nothing = np.zeros(table.shape[1])
    best: Table = optimize.minimize(cost_and_gradient, nothing, jac=True, method="L-BFGS-B").x
    return best
