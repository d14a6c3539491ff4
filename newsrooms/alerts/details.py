"""Alerts with all that it takes to show them, in a fixed number of queries."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone

from ingestion.models import Article, Hashtag, Post
from ingestion.posts.profiles import shown_posts
from linking.models import Pair
from newsrooms.alerts.models import Alert

MOST_TAGS = 3


@dataclass(frozen=True)
class Detailed:
    alert: Alert
    others: list[Article]  # in the same surge
    hashtags: list[Hashtag]
    posts: list[Post]


def with_details(alerts: Iterable[Alert]) -> list[Detailed]:
    alerts = list(alerts)
    articles = Article.objects.select_related("outlet").defer("body")
    prefetch_related_objects(
        alerts, "rule", Prefetch("article", articles), Prefetch("articles", articles)
    )
    members = {
        alert.pk: [alert.article, *(one for one in alert.articles.all() if one != alert.article)]
        for alert in alerts
    }
    pairs = Pair.objects.filter(
        recommended=True, article__in={one for some in members.values() for one in some}
    )
    tags: dict[int, list[Hashtag]] = {}
    for pair in pairs.select_related("hashtag").defer("features"):
        tags.setdefault(pair.article_id, []).append(pair.hashtag)
    cited = shown_posts([id for alert in alerts for id in alert.post_ids], timezone.now())
    posts = {post.pk: post for post in cited if not post.is_sensitive and post.weight}
    return [
        Detailed(
            alert=alert,
            others=members[alert.pk][1:],
            hashtags=list(
                dict.fromkeys(tag for one in members[alert.pk] for tag in tags.get(one.pk, []))
            )[:MOST_TAGS],
            posts=[posts[id] for id in alert.post_ids if id in posts],
        )
        for alert in alerts
    ]
