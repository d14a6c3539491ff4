"""Ranking an article's hashtags. Live scoring, drafts and replay all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from linking.classifier import probability
from linking.evidence import Background, Candidate, Evidence, Subject, Watch
from linking.guards import withheld
from linking.inputs import Inputs, Table
from linking.rankers import Method, Ranker
from linking.reasons import main_reasons
from linking.subjects import window_of
from linking.voices import independent

MOST_RECOMMENDED = 3
EXAMPLES = 3
WORTH_EXPLAINING = 0.1  # a score
SPECIFIC_ABOVE = 0.5


@dataclass(frozen=True)
class DescribedTag:
    hashtag_id: int
    tag: str
    spelling: str
    posts: int
    people: int
    networks: list[str]
    example_ids: list[int]
    withheld: str
    features: dict[str, float]


@dataclass(frozen=True)
class RankedTag(DescribedTag):
    score: float
    shipped_score: float
    specificity: float  # the chance that, if relevant, it is specific to the story
    shipped_specificity: float
    reasons: list[str]
    is_sure: bool = False
    recommended: bool = False

    @property
    def specific(self) -> bool:
        return self.specificity > SPECIFIC_ABOVE


@dataclass(frozen=True)
class Ranked:
    tags: list[RankedTag]
    evidence: Evidence


def rank(subject: Subject, as_of: datetime, ranker: Ranker) -> Ranked:
    """The subject's hashtags, best first, from the posts made by `as_of`."""
    if subject.is_foreign:
        return Ranked([], Evidence(subject, Background([]), [], [], Watch({}, 0)))
    evidence = ranker.method.gather(subject, window_of(subject.published_at, as_of))
    return Ranked(score(describe(evidence, ranker.method), ranker), evidence)


def describe(evidence: Evidence, method: Method[Evidence]) -> list[DescribedTag]:
    if not evidence.candidates:
        return []
    columns = method.features(evidence)
    return [
        _described(candidate, evidence, dict(zip(columns, values, strict=True)))
        for candidate, *values in zip(evidence.candidates, *columns.values(), strict=True)
    ]


def score(tags: Sequence[DescribedTag], ranker: Ranker) -> list[RankedTag]:
    """The tags, with the recommended ones first and the withheld ones last."""
    # Apart, so that spam which looks like a perfect fit does not put honest tags in the shade.
    allowed = [tag for tag in tags if not tag.withheld]
    scored = _classified(allowed, ranker)
    if len(allowed) < len(tags):
        barred = (tag for tag in _classified(tags, ranker) if tag.withheld)
        scored += [
            replace(tag, score=0.0, shipped_score=0.0, is_sure=False, reasons=[]) for tag in barred
        ]
    scored.sort(key=lambda tag: worth(tag.score, tag.specificity, ranker.method), reverse=True)
    return [
        replace(tag, recommended=place < MOST_RECOMMENDED and tag.is_sure)
        for place, tag in enumerate(scored)
    ]


def worth(score: float, specificity: float, method: Method[Evidence]) -> tuple[bool, bool, float]:
    """An article's tags are put in order of this, highest first."""
    is_sure = score > method.threshold
    if not method.prefers_specific:
        return is_sure, False, score
    # The paper values a specific tag at three general ones.
    return is_sure, is_sure and specificity > SPECIFIC_ABOVE, score * (1 + 2 * specificity)


def table_of(tags: Sequence[DescribedTag], inputs: Inputs) -> Table:
    return inputs.table([tag.features for tag in tags], [tag.spelling for tag in tags])


def _classified(tags: Sequence[DescribedTag], ranker: Ranker) -> list[RankedTag]:
    classifier = ranker.classifier
    table = table_of(tags, classifier.inputs)
    shipped = probability(classifier.relevance, table)
    chances = ranker.correction.scores(tags, shipped)
    (listed,) = np.nonzero(shipped >= ranker.method.least_listed)
    specificities = probability(classifier.specificity, table[listed])
    return [
        RankedTag(
            **vars(tags[row]),
            score=float(chances[row]),
            shipped_score=float(shipped[row]),
            is_sure=bool(chances[row] > ranker.method.threshold),
            specificity=float(specificity),
            shipped_specificity=float(shipped_specificity),
            reasons=reasons if chances[row] >= WORTH_EXPLAINING else [],
        )
        for row, specificity, shipped_specificity, reasons in zip(
            listed.tolist(),
            ranker.correction.specificities([tags[row] for row in listed.tolist()], specificities),
            specificities,
            main_reasons(ranker.method.reasons, classifier, table, listed),
            strict=True,
        )
    ]


def _described(
    candidate: Candidate, evidence: Evidence, features: dict[str, float]
) -> DescribedTag:
    posts = evidence.examples(candidate)
    examples = [*independent(posts, EXAMPLES), *posts[:EXAMPLES]]  # repeats only if need be
    return DescribedTag(
        candidate.hashtag_id,
        candidate.tag,
        candidate.spelling,
        candidate.posts,
        candidate.people,
        list(candidate.networks),
        example_ids=list(dict.fromkeys(post.id for post in examples))[:EXAMPLES],
        withheld=withheld(candidate) or "",
        features={name: round(float(value), 4) for name, value in features.items()},
    )
