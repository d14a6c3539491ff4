"""The paper's stories: articles that share a recommended tag, sorted by that tag's score."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Count, Max, OuterRef, Q, QuerySet

from ingestion.models import Hashtag
from linking.models import Pair

MOST_MEMBERS = 10
BY_SCORE = ("-score", "-article_id")


@dataclass(frozen=True)
class Cluster:
    hashtag: Hashtag
    size: int
    members: list[Pair]  # the best


def has_tag(name: str) -> Q:
    """By id, so that the planner knows whether the tag is common or rare."""
    return Q(hashtag__in=list(Hashtag.objects.filter(name=name).values_list("pk", flat=True)))


def recommending(name: str) -> QuerySet[Pair]:
    return Pair.objects.filter(has_tag(name), recommended=True)


def pairs_by_score(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    """Pairs with their articles, in the order that a hashtag lists them."""
    with_articles = pairs.select_related("article__outlet", "article__membership")
    return with_articles.defer("article__body").order_by(*BY_SCORE)


def cluster_sizes() -> QuerySet[Pair, Any]:
    """The `hashtag_id` and `size` of each tag that is recommended for two or more articles.

    Latest first, by the articles' ids and not their dates, so that one index has all it reads.
    """
    return (
        Pair.objects.filter(recommended=True)
        .values("hashtag_id")
        .annotate(size=Count("*"), latest=Max("article_id"))
        .filter(size__gte=2)
        .order_by("-latest", "hashtag_id")
        .values_list("hashtag_id", "size", "latest", named=True)
    )


def with_members(sizes: Sequence[Any]) -> list[Cluster]:
    # A subquery stops at each tag's best. A sliced prefetch would number all of its pairs.
    best = Pair.objects.filter(hashtag=OuterRef("pk"), recommended=True).order_by(*BY_SCORE)
    with_best = Hashtag.objects.annotate(best=ArraySubquery(best.values("pk")[:MOST_MEMBERS]))
    tags = with_best.in_bulk([row.hashtag_id for row in sizes])
    pairs = Pair.objects.filter(pk__in=[id for tag in tags.values() for id in tag.best])
    members: dict[int, list[Pair]] = {id: [] for id in tags}
    for pair in pairs_by_score(pairs.defer("features", "reasons")):
        members[pair.hashtag_id].append(pair)
    return [Cluster(tags[row.hashtag_id], row.size, members[row.hashtag_id]) for row in sizes]
