"""What editors would see of labelled articles under a correction, and how good it is."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from labeling.evaluation.metrics import ndcg
from labeling.training.learning import (
    Candidates,
    Lesson,
    Scored,
    corrected_scores,
    corrected_specificities,
)
from linking.corrections import Correction
from linking.evidence import Evidence
from linking.rankers import Method
from linking.ranking import worth


@dataclass(frozen=True)
class Shown:
    """One article's tags, best first. One that nobody judged counts as irrelevant."""

    grades: list[int]
    first_score: float


def show(
    lessons: Sequence[Lesson],
    candidates: Candidates,
    correction: Correction,
    method: Method[Evidence],
) -> list[Shown]:
    labelled: dict[int, dict[str, Lesson]] = {}
    for lesson in lessons:
        labelled.setdefault(lesson.article, {})[lesson.tag] = lesson
    return [
        _shown(own, candidates.get(article, ()), correction, method)
        for article, own in labelled.items()
    ]


def first_tags(articles: Sequence[Shown]) -> float:
    """Their average precision, which no threshold affects. An article with no answer is a miss."""
    surest_first = sorted(articles, key=lambda one: (-one.first_score, one.grades[0]))
    are_right = np.array([one.grades[0] > 0 for one in surest_first])
    return float((are_right * are_right.cumsum() / np.arange(1, len(articles) + 1)).mean())


def first_three(articles: Sequence[Shown]) -> float:
    """Their mean NDCG, where there is a relevant tag."""
    return fmean(ndcg(one.grades, one.grades) for one in articles if any(one.grades))


def _shown(
    labelled: dict[str, Lesson],
    leading: Sequence[Scored],
    correction: Correction,
    method: Method[Evidence],
) -> Shown:
    pairs = list({pair.tag: pair for pair in [*labelled.values(), *leading]}.values())
    scores = corrected_scores(pairs, correction).tolist()
    specificities = corrected_specificities(pairs, correction).tolist()
    grades = [labelled[pair.tag].grade if pair.tag in labelled else 0 for pair in pairs]
    order = sorted(
        range(len(pairs)), key=lambda n: worth(scores[n], specificities[n], method), reverse=True
    )
    return Shown([grades[n] for n in order], scores[order[0]])
