"""From everyone's labels to one example for each pair: the set to train and evaluate on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from statistics import median_low

from django.db.models import F, Max, Min, QuerySet, Window

from labeling.models import Grade, Label, Origin, Queue

PAIR = attrgetter("article_id", "hashtag_id")


@dataclass(frozen=True)
class Example:
    article_id: int
    hashtag_id: int
    tag: str
    spelling: str
    published_at: datetime
    grade: int
    by_readers: bool  # no person has graded it
    is_audit: bool  # among the best three tags, recommended or not, of an article drawn at random
    # As on a label: empty if the ranker had not scored the pair.
    features: dict[str, float]
    ranker: str
    features_version: int | None
    shipped_score: float | None

    @property
    def is_relevant(self) -> bool:
        return self.grade > Grade.IRRELEVANT


def agreed_examples(labels: QuerySet[Label] | None = None) -> Iterator[Example]:
    """Of all labels or just these, oldest article first. A pair in dispute is left out."""
    rows = (
        (Label.objects.all() if labels is None else labels)
        .select_related("hashtag")
        .annotate(published_at=F("article__published_at"))
        .order_by("published_at", "article_id", "hashtag_id", "given_at", "id")
    )
    for _, group in groupby(rows.iterator(), PAIR):
        of_pair = list(group)
        if not is_disputed(of_pair):
            yield _example(of_pair, deciding_labels(of_pair), of_pair[0].published_at)


def disputes() -> list[list[Label]]:
    """The labels of each pair that people disagree on, the newest article first."""
    people = Label.objects.exclude(origin=Origin.READER)
    mixed: QuerySet[Label] = (
        people.alias(
            lowest=Window(Min("grade"), partition_by=["article", "hashtag"]),
            highest=Window(Max("grade"), partition_by=["article", "hashtag"]),
        )
        .filter(lowest=Grade.IRRELEVANT, highest__gt=Grade.IRRELEVANT)
        .defer("features")
        .order_by("-article_id", "hashtag_id", "given_at", "id")
    )
    groups = (list(group) for _, group in groupby(mixed, PAIR))
    return [of_pair for of_pair in groups if is_disputed(of_pair)]


def is_disputed(of_pair: Sequence[Label]) -> bool:
    return len({label.is_relevant for label in deciding_labels(of_pair)}) > 1


def deciding_labels(of_pair: Sequence[Label]) -> list[Label]:
    """Of labels in the order given: the settlement, else each person's last, else the readers'."""
    if settlements := [label for label in of_pair if label.origin == Origin.SETTLEMENT]:
        return settlements[-1:]
    people = {label.who: label for label in of_pair if label.origin != Origin.READER}
    return list(people.values() or of_pair)


def _example(
    of_pair: Sequence[Label], deciding: Sequence[Label], published_at: datetime
) -> Example:
    seen = next((label for label in [*deciding, *of_pair] if label.features), deciding[0])
    return Example(
        article_id=seen.article_id,
        hashtag_id=seen.hashtag_id,
        tag=seen.hashtag.name,
        spelling=seen.hashtag.spelling,
        published_at=published_at,
        grade=median_low(label.grade for label in deciding),
        by_readers=deciding[0].origin == Origin.READER,
        is_audit=any(label.queue == Queue.AUDIT for label in of_pair),
        features=seen.features,
        ranker=seen.ranker,
        features_version=seen.features_version,
        shipped_score=seen.shipped_score,
    )
