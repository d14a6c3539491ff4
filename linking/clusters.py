"""The paper's stories: articles that share a recommended tag, sorted by that tag's score."""

from django.db.models import Count, Max, Prefetch, QuerySet

from ingestion.models import Hashtag
from linking.models import Pair

MOST_MEMBERS_LOADED = 20


def pairs_by_score(pairs: QuerySet[Pair]) -> QuerySet[Pair]:
    """Pairs with their articles, in the order that a hashtag lists them."""
    with_articles = pairs.select_related("article__outlet", "article__membership")
    return with_articles.defer("article__body").order_by("-score", "-article_id")


def clusters() -> QuerySet[Hashtag]:
    """Tags recommended for two or more articles, latest first, with their best `members`."""
    members = pairs_by_score(Pair.objects.filter(recommended=True))[:MOST_MEMBERS_LOADED]
    return (
        Hashtag.objects.filter(pairs__recommended=True)
        .annotate(size=Count("pairs"), latest=Max("pairs__article__published_at"))
        .filter(size__gte=2)
        .order_by("-latest", "name")
        .prefetch_related(Prefetch("pairs", members, to_attr="members"))
    )
