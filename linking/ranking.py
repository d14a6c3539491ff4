"""Ranking an article's hashtags. Live scoring, daily scoring and replay all come through here."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ingestion.models import Article
from linking.evidence import Evidence
from linking.features import compute_features
from linking.rankers import Method, Ranker

MOST_RECOMMENDED = 3


@dataclass(frozen=True)
class DescribedTag:
    hashtag_id: int
    tag: str
    posts: int
    features: dict[str, float]


@dataclass(frozen=True)
class RankedTag(DescribedTag):
    score: float
    recommended: bool


@dataclass(frozen=True)
class Ranked:
    tags: list[RankedTag]
    evidence: Evidence


def rank(article: Article, as_of: datetime, ranker: Ranker) -> Ranked:
    """The article's hashtags, best first, from the posts made by `as_of`. Writes nothing."""
    evidence = ranker.method.gather(article, as_of)
    return Ranked(score(describe(evidence, ranker.method), ranker), evidence)


def describe(evidence: Evidence, method: Method) -> list[DescribedTag]:
    features = compute_features(evidence, method.features)
    return [
        DescribedTag(candidate.hashtag_id, candidate.tag, len(candidate.in_bag), own)
        for candidate, own in zip(evidence.candidates, features, strict=True)
    ]


def score(tags: Sequence[DescribedTag], ranker: Ranker) -> list[RankedTag]:
    scores = {tag.tag: ranker.classifier.probability(tag.features) for tag in tags}
    best_first = sorted(tags, key=lambda tag: (-scores[tag.tag], tag.tag))
    return [
        RankedTag(
            **vars(tag),
            score=scores[tag.tag],
            recommended=index < MOST_RECOMMENDED and scores[tag.tag] > ranker.method.threshold,
        )
        for index, tag in enumerate(best_first)
    ]
