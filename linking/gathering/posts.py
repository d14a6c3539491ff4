"""The three ways to draw posts from the window: by phrase, by rare words, and evenly."""

import json
from collections.abc import Collection, Mapping, Sequence
from datetime import timedelta
from functools import reduce
from operator import or_
from typing import Any

from django.db import connection
from django.db.models import Q, QuerySet

from ingestion.models import Post
from ingestion.text.phrases import phrase_terms
from linking.evidence import Background, Profile, SeenPost, Subject, Window

SEEN_COLUMNS = ", ".join(f"post.{name}" for name in SeenPost._fields)
MOST_POSTINGS = 20_000
MOST_NEAREST = 600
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
# Terms are looked up rarest first until the budget is spent. The one that it ran out on is left
# out, since which of its posts were reached is chance. OFFSET keeps the planner to that order, and
# adding to the time keeps it from reading the whole window's index once for each term.
NEAREST = f"""
    WITH posting AS MATERIALIZED (
        SELECT post.*, wanted.place
        FROM unnest(%(terms)s::text[]) WITH ORDINALITY AS wanted (term, place), LATERAL (
            SELECT id, terms, tags, person, external_id FROM ingestion_post
            WHERE tags <> '{{}}' AND terms @> ARRAY[wanted.term] AND weight > 0
            AND created_at + interval '0' BETWEEN %(start)s AND %(end)s
            OFFSET 0
        ) AS post
        LIMIT %(budget)s
    ), scored AS (
        SELECT id, tags, person, external_id, (
            SELECT sum((%(weights)s::jsonb -> term)::float) FROM (
                SELECT DISTINCT term FROM unnest(terms) AS term WHERE %(weights)s::jsonb ? term
            ) AS shared
        ) / sqrt(cardinality(terms) + 5) AS score
        FROM (
            SELECT DISTINCT ON (id) * FROM posting
            WHERE place < (
                SELECT max(place) + (count(*) < %(budget)s)::int FROM posting
            )
        ) AS found
    ), unflooded AS (
        SELECT id, score, external_id FROM (
            SELECT *,
                row_number() OVER (PARTITION BY score, tags ORDER BY external_id) AS copy,
                row_number() OVER (PARTITION BY person ORDER BY score DESC, external_id) AS turn
            FROM scored
        ) AS numbered
        WHERE copy <= 5 AND turn <= 10
        ORDER BY score DESC, external_id
        LIMIT %(most)s
    )
    SELECT {SEEN_COLUMNS} FROM unflooded JOIN ingestion_post AS post USING (id)
    ORDER BY score DESC, unflooded.external_id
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


def nearest_posts(
    weights: Profile, background: Background, window: Window, unseen: Collection[int] = ()
) -> list[SeenPost]:
    """The tagged posts with most weight in their terms, of those that have one of the rarer."""
    rarest_first = sorted(weights, key=lambda term: (background.posts_with[term], -len(term), term))
    limits = {"budget": MOST_POSTINGS, "most": MOST_NEAREST}
    return _select(
        NEAREST, window, unseen, {"terms": rarest_first, "weights": json.dumps(weights)} | limits
    )


def sample_background(window: Window, unseen: Collection[int] = ()) -> Background:
    return Background(_select(BACKGROUND, window, unseen, {"period": BACKGROUND_PERIOD}))


def _select(
    query: str, window: Window, unseen: Collection[int], parameters: Mapping[str, Any]
) -> list[SeenPost]:
    with connection.cursor() as cursor:
        cursor.execute(query, {"start": window[0], "end": window[1], **parameters})
        return [SeenPost(*row) for row in cursor.fetchall() if row[0] not in unseen]
