"""What stands out in an article's reaction: its best posts, its accounts and its mood."""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from django.db.models import Count

from ingestion.models import Article, Post
from ingestion.posts.profiles import shown_posts
from ingestion.text.hashtags import as_prose
from ingestion.text.terms import terms
from linking.evidence import SeenPost
from linking.gathering.posts import seen
from linking.gathering.vectors import post_vectors
from linking.meanings import meaning_of
from linking.voices import without_echoes

MOST_READ = 200
BEST_POSTS = NOTABLE_ACCOUNTS = 5
ENOUGH_OWN_TERMS = 8  # beyond the article's: a post with these has something to say
FEWEST_FOR_MOOD = 10
CLEARLY = 0.3  # of VADER's score, which runs from -1 to 1


class Notable(NamedTuple):
    post: Post  # their most reposted
    posts: int
    reposts: int


class Mood(NamedTuple):
    positive: int
    neutral: int
    negative: int


@dataclass(frozen=True)
class Highlights:
    posts: list[Post]
    accounts: list[Notable]
    mood: Mood | None


def best_post_ids(article: Article, post_ids: Collection[int], most: int) -> list[int]:
    """Those that are most about it and add most to it, by different people and not alike."""
    if not (posts := _originals(post_ids)):
        return []
    known, meaning = set(terms(article.gist)), meaning_of(article.gist)
    vectors = post_vectors(posts)
    reposts = _reposts([post.id for post in posts])

    def worth(post: SeenPost) -> float:
        own = min(len(set(post.terms) - known) / ENOUGH_OWN_TERMS, 1)
        return float(vectors[post.id] @ meaning) * own * (1 + math.log1p(reposts[post.id]) / 4)

    best_first = sorted(posts, key=worth, reverse=True)
    return [post.id for post in without_echoes(best_first, most, per_person=1)]


def highlights_of(article: Article, post_ids: Collection[int], now: datetime) -> Highlights:
    posts = _originals(post_ids)
    reposts = _reposts([post.id for post in posts])
    by_person: dict[int, list[int]] = {}
    for post in sorted(posts, key=lambda post: -reposts[post.id]):
        by_person.setdefault(post.person, []).append(post.id)
    standing = {ids[0]: (sum(reposts[id] for id in ids), len(ids)) for ids in by_person.values()}
    notable = [
        id
        for id in sorted(standing, key=standing.__getitem__, reverse=True)
        if standing[id] > (0, 1)
    ]
    voices = without_echoes(posts, MOST_READ, per_person=1)
    return Highlights(
        posts=shown_posts(best_post_ids(article, post_ids, BEST_POSTS), now),
        accounts=[
            Notable(post, standing[post.pk][1], standing[post.pk][0])
            for post in shown_posts(notable[:NOTABLE_ACCOUNTS], now)
        ],
        mood=_mood(article, [post for post in voices if post.text]),
    )


def _originals(post_ids: Collection[int]) -> list[SeenPost]:
    posts = Post.objects.filter(id__in=post_ids, weight__gt=0, repost_of="")
    return seen(posts.order_by("-created_at", "id")[:MOST_READ])


def _reposts(post_ids: Collection[int]) -> Counter[int]:
    ids = dict(Post.objects.filter(id__in=post_ids).values_list("external_id", "id"))
    reposts = Post.objects.filter(repost_of__in=ids, weight__gt=0).exclude(repost_of="")
    counts = reposts.values_list("repost_of").annotate(Count("id"))
    return Counter({ids[original]: count for original, count in counts})


def _mood(article: Article, posts: Sequence[SeenPost]) -> Mood | None:
    """Without the article's own words: "Supreme" and "Justice" are no praise of a court."""
    if len(posts) < FEWEST_FOR_MOOD:
        return None
    known = set(terms(article.gist))
    texts = (as_prose(post.text[:1000]).split() for post in posts)
    own = (" ".join(word for word in text if known.isdisjoint(terms(word))) for text in texts)
    scores = [_vader().polarity_scores(text)["compound"] for text in own]
    positive, negative = sum(s >= CLEARLY for s in scores), sum(s <= -CLEARLY for s in scores)
    return Mood(positive, len(scores) - positive - negative, negative)


@cache
def _vader() -> Any:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer  # reads its word list

    return SentimentIntensityAnalyzer()
