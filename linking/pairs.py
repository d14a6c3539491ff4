"""Ranked tags as rows, and rows with what it takes to show them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from django.utils import timezone

from ingestion.models import Article
from ingestion.posts.citing import cite
from ingestion.posts.profiles import shown_posts
from linking.models import Pair
from linking.ranking import RankedTag


def as_pairs(tags: Sequence[RankedTag], article: Article | None) -> list[Pair]:
    """Unsaved. A draft's have no article."""
    return [
        Pair(
            article_id=article.pk if article else None,
            hashtag_id=tag.hashtag_id,
            position=position,
            rankers_position=position,
            score=tag.score,
            shipped_score=tag.shipped_score,
            shipped_specificity=tag.shipped_specificity,
            is_sure=tag.is_sure,
            recommended=tag.recommended,
            specific=tag.specific,
            withheld=tag.withheld,
            posts=tag.posts,
            people=tag.people,
            networks=tag.networks,
            example_ids=tag.example_ids,
            reasons=tag.reasons,
            features=tag.features,
        )
        for position, tag in enumerate(tags, 1)
    ]


def cite_examples(article: Article, pairs: Iterable[Pair], now: datetime) -> None:
    """Keep the posts that show why its tags are recommended."""
    examples = {id for pair in pairs if pair.recommended for id in pair.example_ids}
    cite(examples, f"article {article.pk}", now)


def with_examples(pairs: Iterable[Pair]) -> list[Pair]:
    """Gives each its `examples`: those of its example posts that are still stored, and count."""
    pairs = list(pairs)
    ids = {id for pair in pairs for id in pair.example_ids}
    posts = {post.pk: post for post in shown_posts(list(ids), timezone.now()) if post.weight}
    for pair in pairs:
        pair.examples = [posts[id] for id in pair.example_ids if id in posts]
    return pairs
