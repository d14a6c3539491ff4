"""Drawing posts from the window: by phrase, and evenly."""

from collections.abc import Collection, Sequence
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from ingestion.models import Post
from ingestion.text.phrases import phrase_terms
from linking.evidence import Background, SeenPost, Subject, Window

SEEN_COLUMNS = ", ".join(f"post.{name}" for name in SeenPost._fields)
# At fixed times of day, so that no one event dominates it and articles share the same posts.
BACKGROUND_PERIOD = timedelta(minutes=3)

BACKGROUND = f"""
    SELECT {SEEN_COLUMNS}
    FROM generate_series(
        date_bin(%(period)s, %(start)s, 'epoch'), %(end)s, %(period)s
    ) AS period (starts), LATERAL (
        SELECT * FROM ingestion_post
        WHERE tags <> '{{}}' AND weight > 0 AND created_at >= greatest(starts, %(start)s)
        AND created_at < starts + %(period)s AND created_at <= %(end)s
        ORDER BY created_at, external_id
        LIMIT 1
    ) AS post
    ORDER BY starts
"""


def matching_posts(phrases: Sequence[str], window: Window, *, tagged: bool) -> QuerySet[Post]:
    """The posts that match a phrase, newest first. Those with a tag are the paper's bag."""
    matches = [Q(terms__contains=sorted(phrase_terms(phrase))) for phrase in phrases]
    if not matches:
        return Post.objects.none()
    posts = Post.objects.filter(reduce(or_, matches), created_at__range=window, weight__gt=0)
    return posts.filter(~Q(tags=[]) if tagged else Q(tags=[])).order_by(
        "-created_at", "external_id"
    )


def seen(posts: QuerySet[Post]) -> list[SeenPost]:
    return [SeenPost(*row) for row in posts.values_list(*SeenPost._fields)]


def bag_of(subject: Subject, window: Window, most: int) -> list[SeenPost]:
    posts = matching_posts(subject.phrases, window, tagged=True)
    return seen(posts.exclude(pk__in=subject.unseen_posts)[:most])


def sample_background(window: Window, unseen: Collection[int] = ()) -> Background:
    span: dict[str, Any] = {"start": window[0], "end": window[1], "period": BACKGROUND_PERIOD}
    with connection.cursor() as cursor:
        cursor.execute(BACKGROUND, span)
        return Background([SeenPost(*row) for row in cursor.fetchall() if row[0] not in unseen])
