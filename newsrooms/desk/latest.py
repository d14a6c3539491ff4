"""The admin's home: the latest articles with their hashtags, and what still needs setting up."""

from datetime import timedelta
from typing import Any

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest
from django.utils import timezone

from ingestion.models import Article, Feed, Source
from linking.models import Pair
from newsrooms.alerts.models import Alert

ARTICLES_SHOWN = 25
ALERTS_SHOWN = 5
ALERTS_SHOWN_FOR = timedelta(days=1)


def with_top_pairs(articles: QuerySet[Article]) -> QuerySet[Article]:
    """What desk/top_tags.html needs, in a fixed number of queries."""
    top = Pair.objects.filter(recommended=True).select_related("hashtag").defer("features")
    return (
        articles.select_related("outlet", "ranking")
        .defer("body", "ranking__watch")
        .prefetch_related(Prefetch("pairs", top, to_attr="top_pairs"))
    )


def add_latest(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    # The queries are lazy: the template runs only those that this user may see.
    return context | {
        "title": "Latest",
        "articles": with_top_pairs(Article.objects.all())[:ARTICLES_SHOWN],
        "alerts": Alert.objects.filter(
            acknowledged_at=None, raised_at__gt=timezone.now() - ALERTS_SHOWN_FOR
        ).select_related("article__outlet")[:ALERTS_SHOWN],
        "feeds": Feed.objects.all(),
        "failing_feeds": Feed.objects.filter(is_active=True, failures__gt=0),
        "sources": Source.objects.filter(is_active=True),
    }
