"""Ranking an article's hashtags. Live scoring, drafts and replay all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from ingestion.base.meaning_model import Vector
from linking.classifier import Classifier, Table, probability
from linking.evidence import Candidate, Evidence, Subject
from linking.guards import withheld
from linking.meanings import name_meaning, stacked
from linking.rankers import Method, Ranker
from linking.reasons import main_reasons
from linking.subjects import window_of
from linking.voices import varied

MOST_RECOMMENDED = 3
EXAMPLES = 3
WORTH_EXPLAINING = 0.1  # a score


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
    specificity: float  # the chance that, if relevant, it is specific to the story
    reasons: list[str]
    recommended: bool = False

    @property
    def specific(self) -> bool:
        return self.specificity > 0.5


@dataclass(frozen=True)
class Ranked:
    tags: list[RankedTag]
    evidence: Evidence

    @property
    def recommends(self) -> bool:
        return any(tag.recommended for tag in self.tags)


def rank(subject: Subject, as_of: datetime, ranker: Ranker) -> Ranked:
    """The subject's hashtags, best first, from the posts made by `as_of`."""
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
    """The tags, with the recommended ones first."""
    classifier, method = ranker.classifier, ranker.method
    inputs = inputs_for(tags, classifier)
    scored = [
        RankedTag(
            **vars(tag),
            score=0.0 if tag.withheld else relevance,
            specificity=specificity,
            reasons=reasons if relevance >= WORTH_EXPLAINING and not tag.withheld else [],
        )
        for tag, relevance, specificity, reasons in zip(
            tags,
            probability(classifier.relevance, inputs).tolist(),
            probability(classifier.specificity, inputs).tolist(),
            main_reasons(method.reasons, classifier, inputs),
            strict=True,
        )
        if relevance >= method.least_listed
    ]

    def worth(tag: RankedTag) -> tuple[bool, bool, float]:
        sure = tag.score > method.threshold
        if not method.prefers_specific:
            return sure, False, tag.score
        return sure, sure and tag.specific, tag.score * (1 + tag.specificity)  # its expected grade

    return [
        replace(tag, recommended=place < MOST_RECOMMENDED and tag.score > method.threshold)
        for place, tag in enumerate(sorted(scored, key=worth, reverse=True))
    ]


def inputs_for(tags: Sequence[DescribedTag], classifier: Classifier) -> Table:
    features = classifier.table([tag.features for tag in tags])
    return (
        classifier.with_names(features, name_meanings(tags)) if classifier.name_axes else features
    )


def name_meanings(tags: Sequence[DescribedTag]) -> Vector:
    return stacked(name_meaning(tag.tag, tag.spelling) for tag in tags)


def _described(
    candidate: Candidate, evidence: Evidence, features: dict[str, float]
) -> DescribedTag:
    return DescribedTag(
        candidate.hashtag_id,
        candidate.tag,
        candidate.spelling,
        candidate.posts,
        candidate.people,
        list(candidate.networks),
        example_ids=[post.id for post in varied(evidence.examples(candidate), EXAMPLES)],
        withheld=withheld(candidate) or "",
        features={name: round(float(value), 4) for name, value in features.items()},
    )
