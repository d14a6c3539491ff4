"""The labels and pairs that a version can learn from, or be measured on."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Count, Q, QuerySet

from labeling.agreed import agreed_examples
from labeling.models import Grade, Label, Origin
from labeling.training.learning import Lesson, Scored
from linking.models import Pair
from linking.versions.models import RankerVersion


@dataclass(frozen=True)
class Stock:
    """Each label is in one of these."""

    graded: int
    by_readers: int
    unscored: int
    outdated: int

    @property
    def unusable(self) -> int:
        return self.unscored + self.outdated


def take_stock(version: RankerVersion) -> Stock:
    is_scored = Q(shipped_score__isnull=False)
    is_current = Q(ranker=version.ranker, features_version=version.features_version)
    by_readers = Q(origin=Origin.READER)
    return Stock(
        **Label.objects.aggregate(
            graded=Count("pk", filter=is_scored & is_current & ~by_readers),
            by_readers=Count("pk", filter=is_scored & is_current & by_readers),
            unscored=Count("pk", filter=~is_scored),
            outdated=Count("pk", filter=is_scored & ~is_current),
        )
    )


def of_latest_articles(labels: QuerySet[Label], most: int) -> QuerySet[Label]:
    """About the newest `most`. Articles are taken whole, so that no dispute is cut in half."""
    newest = labels.order_by("-article__published_at").values_list("article", flat=True)[:most]
    return labels.filter(article__in=set(newest))


def lessons_for(version: RankerVersion, labels: QuerySet[Label]) -> list[Lesson]:
    """Oldest article first."""
    return [
        Lesson(
            one.tag,
            one.features,
            one.shipped_score,
            one.article_id,
            one.is_relevant,
            one.by_readers,
            one.grade == Grade.SPECIFIC,
        )
        for one in agreed_examples(labels)
        if one.shipped_score is not None
        and (one.ranker, one.features_version) == (version.ranker, version.features_version)
    ]


def leading_pairs(
    version: RankerVersion, articles: Iterable[int], most: int
) -> dict[int, list[Scored]]:
    """The ranker's first few for each article that has any."""
    pairs = Pair.objects.filter(
        article__in=articles,
        article__ranking__ranker=version.ranker,
        article__ranking__features_version=version.features_version,
        rankers_position__lte=most,
        withheld="",
    ).order_by("article_id", "rankers_position")
    found: dict[int, list[Scored]] = {}
    columns = ("article", "hashtag__name", "features", "shipped_score", "shipped_specificity")
    for article, tag, features, score, specificity in pairs.values_list(*columns):
        pair = Scored(tag, features, score, shipped_specificity=specificity)
        found.setdefault(article, []).append(pair)
    return found
