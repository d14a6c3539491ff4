"""Gathering the paper's evidence: the article's bag of posts, and its tags in the whole stream.

Every query is confined to the window, so nothing after `as_of` can reach a ranking, and is
capped, so a thicker stream costs little more. Ties are broken by the posts' own ids, so the
order in which they were stored does not matter.
"""

from collections import Counter, defaultdict
from datetime import datetime
from functools import reduce
from itertools import chain
from operator import or_

from django.db import connection
from django.db.models import Q, QuerySet

from ingestion.models import Article, Post
from ingestion.text.phrases import phrase_terms
from ingestion.text.terms import terms
from ingestion.timing import LOOK_BACK
from linking.evidence import Background, Candidate, Evidence, PostTerms

LARGEST_BAG = 2000
MOST_CANDIDATES = 100
MOST_COUNTED_PER_TAG = 20_000
SAMPLE_PER_TAG = 50
# The background is sampled at evenly spaced moments, so that no one event dominates it.
BACKGROUND_MOMENTS = 40
BACKGROUND_POSTS_PER_MOMENT = 50

Window = tuple[datetime, datetime]

TAGS_IN_STREAM = """
    SELECT tag.id, tag.name, (
        SELECT count(*) FROM (
            SELECT FROM ingestion_posttag
            WHERE hashtag_id = tag.id AND created_at BETWEEN %(start)s AND %(end)s
            LIMIT %(most_counted)s
        ) AS counted
    ), ARRAY(
        SELECT array_to_string(post.terms, ' ')
        FROM (
            SELECT post_id FROM ingestion_posttag
            WHERE hashtag_id = tag.id AND created_at BETWEEN %(start)s AND %(end)s
            ORDER BY created_at DESC FETCH FIRST %(sample)s ROWS WITH TIES
        ) AS newest
        JOIN ingestion_post AS post ON post.id = newest.post_id
        ORDER BY post.created_at DESC, post.external_id
        LIMIT %(sample)s
    )
    FROM ingestion_hashtag AS tag
    WHERE tag.name = ANY(%(tags)s)
    ORDER BY tag.name
"""
BACKGROUND_SAMPLE = """
    SELECT array_to_string(post.terms, ' ')
    FROM unnest(%(starts)s, %(ends)s) AS period (starts, ends), LATERAL (
        SELECT terms FROM ingestion_post
        WHERE created_at > period.starts AND created_at <= period.ends
        ORDER BY created_at DESC, external_id
        LIMIT %(sample)s
    ) AS post
"""


def gather_bag_evidence(article: Article, as_of: datetime) -> Evidence:
    """Every hashtag in the bag is a candidate."""
    window = _window(article, as_of)
    bag = list(bag_posts(article, as_of).values_list("terms", "tags", "stored_at")[:LARGEST_BAG])
    posts_by_tag: dict[str, list[PostTerms]] = defaultdict(list)
    for post_terms, tags, _ in bag:
        for tag in tags:
            posts_by_tag[tag].append(post_terms)
    commonest = sorted(posts_by_tag, key=lambda tag: (-len(posts_by_tag[tag]), tag))
    return Evidence(
        article_terms=article_terms(article),
        bag_size=len(bag),
        first_stored_at=min((stored_at for *_, stored_at in bag), default=None),
        candidates=[
            Candidate(hashtag_id, tag, posts_by_tag[tag], count, [post.split() for post in sample])
            for hashtag_id, tag, count, sample in _in_stream(commonest[:MOST_CANDIDATES], window)
        ],
        background=_background(window) if bag else Background(0, {}),
    )


def article_terms(article: Article) -> Counter[str]:
    """The terms of the headline and sub-headline, counted through the whole article."""
    counts = Counter(terms(f"{article.headline}\n{article.sub_headline}"))
    counts.update(term for term in terms(article.body) if term in counts)
    return counts


def bag_posts(article: Article, as_of: datetime) -> QuerySet[Post]:
    """The posts that match a phrase, newest first. Those without a tag bear on no feature."""
    matches = [Q(terms__contains=sorted(phrase_terms(phrase))) for phrase in article.phrases()]
    if not matches:
        return Post.objects.none()
    posts = Post.objects.filter(reduce(or_, matches), created_at__range=_window(article, as_of))
    return posts.exclude(tags=[]).order_by("-created_at", "external_id")


def _window(article: Article, as_of: datetime) -> Window:
    return article.published_at - LOOK_BACK, min(as_of, article.settles_at)


def _in_stream(tags: list[str], window: Window) -> list[tuple[int, str, int, list[str]]]:
    if not tags:
        return []
    limits = {"most_counted": MOST_COUNTED_PER_TAG, "sample": SAMPLE_PER_TAG}
    with connection.cursor() as cursor:
        cursor.execute(
            TAGS_IN_STREAM, {"tags": tags, "start": window[0], "end": window[1], **limits}
        )
        return list(cursor.fetchall())


def _background(window: Window) -> Background:
    start, end = window
    step = (end - start) / BACKGROUND_MOMENTS
    moments = [end - step * back for back in range(BACKGROUND_MOMENTS + 1)]
    periods = {"starts": moments[1:], "ends": moments[:-1]}
    with connection.cursor() as cursor:
        cursor.execute(BACKGROUND_SAMPLE, {"sample": BACKGROUND_POSTS_PER_MOMENT, **periods})
        posts = [set(post.split()) for (post,) in cursor.fetchall()]
    return Background(len(posts), Counter(chain.from_iterable(posts)))
