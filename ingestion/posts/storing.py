"""Writing posts, a batch to a statement. Storing a post again changes nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self

import msgspec
from django.db import connection, transaction

from ingestion.sources.base import IncomingPost
from ingestion.text.hashtags import tag_name
from ingestion.text.plain import storable
from ingestion.text.terms import terms
from ingestion.text.urls import LONGEST_URL, is_web_url

LONGEST_TEXT = 25_000  # the most that X allows
LONGEST_ID = 500
MOST_HONEST_TAGS = 7  # a post with more is stuffed: it wants to be seen, whatever the subject

# Rows are sorted in both inserts so that two writers cannot deadlock.
INSERT_HASHTAGS = """
    INSERT INTO ingestion_hashtag (name, spelling)
    SELECT key, value FROM json_each_text(%s)
    WHERE NOT EXISTS (SELECT FROM ingestion_hashtag WHERE name = key)
    ORDER BY key
    ON CONFLICT DO NOTHING
"""
# A wording has no links, user names or digits, because those are what pasted copies vary.
INSERT_POSTS = """
    WITH incoming AS (
        SELECT * FROM jsonb_to_recordset(%s) AS incoming (
            network text, external_id text, url text, author_id text, author_handle text,
            weight float, text text, language text, repost_of text,
            links text[], terms text[], tags text[], created_at timestamptz, spellings text[]
        )
    ), new_post AS (
        INSERT INTO ingestion_post (
            network, external_id, url, author_id, author_handle, weight, text, language, repost_of,
            links, terms, tags, created_at, stored_at
        )
        SELECT
            network, external_id, url, author_id, author_handle, weight, text, language, repost_of,
            links, terms, tags, created_at, %s
        FROM incoming
        ORDER BY network, external_id
        ON CONFLICT DO NOTHING
        RETURNING id, network, external_id, person
    ), new_use AS (
        INSERT INTO ingestion_posttag (
            post_id, hashtag_id, spelling, created_at, network, person, wording
        )
        SELECT
            id, (SELECT id FROM ingestion_hashtag WHERE name = used.tag), spelling, created_at,
            network, CASE WHEN weight > 0 THEN person END,
            hashtext(regexp_replace(array_to_string(terms, ''), '[0-9]', '', 'g'))
        FROM new_post JOIN incoming USING (network, external_id),
            unnest(tags, spellings) AS used (tag, spelling)
    )
    SELECT count(*) FROM new_post
"""
# Where this batch disagrees with a tag's spelling, the tag's latest uses decide.
RESPELL_HASHTAGS = """
    UPDATE ingestion_hashtag AS tag SET spelling = coalesce((
        SELECT mode() WITHIN GROUP (ORDER BY spelling) FROM (
            SELECT spelling FROM ingestion_posttag
            WHERE hashtag_id = tag.id ORDER BY created_at DESC LIMIT 100
        ) AS latest
    ), spelling)
    WHERE id = ANY(ARRAY(
        SELECT id FROM json_each_text(%s) JOIN ingestion_hashtag ON name = key AND spelling <> value
        FOR NO KEY UPDATE OF ingestion_hashtag SKIP LOCKED
    ))
"""


@dataclass(frozen=True)
class PostBatch:
    """Posts made ready for the database, which is half the work of storing them."""

    rows: str
    spellings: str
    first: datetime
    last: datetime

    @classmethod
    def of(cls, posts: Sequence[IncomingPost]) -> Self:
        # Reversed, so that of two copies the first is kept, as it would be across batches.
        rows = {(row["network"], row["external_id"]): row for row in map(_row, reversed(posts))}
        uses = Counter(
            use for row in rows.values() for use in zip(row["tags"], row["spellings"], strict=True)
        )
        commonest = dict(use for use, _ in reversed(uses.most_common()))
        times = [post.created_at for post in posts]
        return cls(_json(list(rows.values())), _json(commonest), min(times), max(times))

    def store(self, now: datetime) -> int:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(INSERT_HASHTAGS, [self.spellings])
            cursor.execute(INSERT_POSTS, [self.rows, now])
            (new,) = cursor.fetchone()
            cursor.execute(RESPELL_HASHTAGS, [self.spellings])
        return int(new)


def store_posts(posts: Sequence[IncomingPost], now: datetime) -> int:
    """Store the posts and return how many of them were new."""
    return PostBatch.of(posts).store(now) if posts else 0


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _row(post: IncomingPost) -> dict[str, Any]:
    text = storable(post.text[:LONGEST_TEXT])
    spellings: dict[str, str] = {}
    for spelling in post.hashtags:
        if name := tag_name(spelling):
            spellings.setdefault(name, storable(spelling).strip().lstrip("#＃"))
    return {
        "network": post.network,
        "external_id": storable(post.external_id[:LONGEST_ID]),
        "url": post.url if is_web_url(post.url) else "",
        "author_id": storable(post.author_id[:LONGEST_ID]),
        "author_handle": storable(post.author_handle[:LONGEST_ID]),
        "weight": post.author_weight if len(spellings) <= MOST_HONEST_TAGS else 0,
        "text": text,
        "language": storable(post.language[:LONGEST_ID]),
        "repost_of": storable(post.repost_of[:LONGEST_ID]),
        "links": [storable(link) for link in post.links if len(link) <= LONGEST_URL],
        "terms": terms(text),
        "tags": list(spellings),
        "spellings": list(spellings.values()),
        "created_at": post.created_at,
    }
