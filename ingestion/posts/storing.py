"""Writing posts, a batch to a statement. Storing a post again changes nothing."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import msgspec
from django.db import connection, transaction

from ingestion.sources.base import IncomingPost
from ingestion.text.hashtags import tag_name
from ingestion.text.plain import storable
from ingestion.text.terms import terms
from ingestion.text.urls import LONGEST_URL, is_web_url

LONGEST_TEXT = 25_000  # the most that X allows
LONGEST_ID = 500

# Rows are sorted in both statements so that two writers cannot deadlock.
INSERT_HASHTAGS = """
    INSERT INTO ingestion_hashtag (name, spelling)
    SELECT key, value FROM json_each_text(%s)
    WHERE NOT EXISTS (SELECT FROM ingestion_hashtag WHERE name = key)
    ORDER BY key
    ON CONFLICT DO NOTHING
"""
INSERT_POSTS = """
    WITH new_post AS (
        INSERT INTO ingestion_post (
            network, external_id, url, author_id, author_handle, text, language, repost_of,
            links, terms, tags, created_at, stored_at
        )
        SELECT *, %s FROM jsonb_to_recordset(%s) AS incoming (
            network text, external_id text, url text, author_id text, author_handle text,
            text text, language text, repost_of text,
            links text[], terms text[], tags text[], created_at timestamptz
        )
        ORDER BY network, external_id
        ON CONFLICT DO NOTHING
        RETURNING id, tags, created_at
    ), new_use AS (
        INSERT INTO ingestion_posttag (post_id, hashtag_id, created_at)
        SELECT new_post.id, (SELECT id FROM ingestion_hashtag WHERE name = tag), created_at
        FROM new_post, unnest(tags) AS tag
    )
    SELECT count(*) FROM new_post
"""


def store_posts(posts: Sequence[IncomingPost], now: datetime) -> int:
    """Store the posts and return how many of them were new."""
    if not posts:
        return 0
    spelling_counts = Counter(spelling for post in posts for spelling in post.hashtags)
    names = {spelling: tag_name(spelling) for spelling in spelling_counts}
    spellings: dict[str, str] = {}
    for spelling, _ in spelling_counts.most_common():
        if name := names[spelling]:
            spellings.setdefault(name, spelling.strip().lstrip("#＃"))
    rows = [_row(post, names) for post in posts]

    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(INSERT_HASHTAGS, [msgspec.json.encode(spellings).decode()])
        cursor.execute(INSERT_POSTS, [now, msgspec.json.encode(rows).decode()])
        return int(cursor.fetchone()[0])


def _row(post: IncomingPost, names: dict[str, str]) -> dict[str, Any]:
    text = storable(post.text[:LONGEST_TEXT])
    return {
        "network": post.network,
        "external_id": storable(post.external_id[:LONGEST_ID]),
        "url": post.url if is_web_url(post.url) else "",
        "author_id": storable(post.author_id[:LONGEST_ID]),
        "author_handle": storable(post.author_handle[:LONGEST_ID]),
        "text": text,
        "language": storable(post.language[:LONGEST_ID]),
        "repost_of": storable(post.repost_of[:LONGEST_ID]),
        "links": [storable(link) for link in post.links if len(link) <= LONGEST_URL],
        "terms": terms(text),
        "tags": sorted({name for spelling in post.hashtags if (name := names[spelling])}),
        "created_at": post.created_at,
    }
