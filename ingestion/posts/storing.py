"""Writing posts, a batch to a statement. Storing a post again changes nothing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Self

import msgspec
from django.db import connection, transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.posts.standing import IS_DELETED, IS_HIDDEN, IS_UNCOUNTED, WRITING_POSTS
from ingestion.sources.deliveries import IncomingPost
from ingestion.text.hashtags import tag_name
from ingestion.text.plain import storable
from ingestion.text.terms import terms
from ingestion.text.urls import LONGEST_URL, link_key

LONGEST_TEXT = 25_000  # the most that X allows
LONGEST_ID = 500
MOST_LINKS = 20
MOST_HONEST_TAGS = 7  # a post with more is stuffed: it wants to be seen, whatever the subject
POST_URL = re.compile(r"https?://[!-~]{1,1000}")

# ASCII's separators, which storable text never has. Postgres splits on them in a fraction of the
# time that it takes to parse JSON.
ROW_END, CELL_END, ITEM_END = "\x1d", "\x1e", "\x1f"


class Row(NamedTuple):
    """A post as the text that is sent for each column."""

    network: str
    external_id: str
    url: str
    author_id: str
    author_handle: str
    own_weight: str
    text: str
    language: str
    repost_of: str
    is_sensitive: str
    links: str
    link_keys: str
    terms: str
    tags: str
    spellings: str
    created_at: str
    alias: str


def _column(name: str, cell: str) -> str:
    """The SQL that turns a cell's text into its column's type."""
    if name in ("links", "link_keys", "terms", "tags", "spellings"):
        return f"string_to_array({cell}, '{ITEM_END}') AS {name}"
    types = {"own_weight": "float", "is_sensitive": "bool", "created_at": "timestamptz"}
    return f"{cell}::{types.get(name, 'text')} AS {name}"


COLUMNS = ", ".join(_column(name, f"cell[{place}]") for place, name in enumerate(Row._fields, 1))

INSERT_HASHTAGS = """
    INSERT INTO ingestion_hashtag (name, spelling)
    SELECT key, value FROM json_each_text(%s)
    WHERE NOT EXISTS (SELECT FROM ingestion_hashtag WHERE name = key)
    ON CONFLICT DO NOTHING
"""
# A wording has no links, user names or digits, because those are what pasted copies vary.
INSERT_POSTS = f"""
    WITH incoming AS (
        SELECT * FROM (
            SELECT {COLUMNS}
            FROM string_to_table(%s, '{ROW_END}') AS line,
                string_to_array(line, '{CELL_END}') AS cell
        ) AS post
        WHERE NOT EXISTS (
            SELECT FROM ingestion_tombstone
            WHERE key IN (post.external_id, post.repost_of, post.alias) AND network = post.network
        ) AND NOT {IS_DELETED}
    ), new_post AS (
        INSERT INTO ingestion_post (
            network, external_id, url, author_id, author_handle, own_weight, text, language,
            repost_of, is_sensitive, links, link_keys, terms, tags, created_at,
            stored_at, is_hidden, is_uncounted
        )
        SELECT
            network, external_id, url, author_id, author_handle, own_weight, text, language,
            repost_of, is_sensitive, links, link_keys, terms, tags, created_at,
            %s, {IS_HIDDEN}, {IS_UNCOUNTED}
        FROM incoming AS post
        ON CONFLICT DO NOTHING
        RETURNING id, network, external_id, person, weight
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
INSERT_ALIASES = """
    INSERT INTO ingestion_postalias (key, post_id)
    SELECT alias, id
    FROM jsonb_to_recordset(%s) AS named (network text, external_id text, alias text)
    JOIN ingestion_post USING (network, external_id)
    ON CONFLICT DO NOTHING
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
    ))
"""


@dataclass(frozen=True)
class PostBatch:
    """Posts made ready for the database, which is half the work of storing them."""

    rows: str
    spellings: str
    aliases: str

    @classmethod
    def of(cls, posts: Sequence[IncomingPost]) -> Self:
        # Reversed, so that of two copies the first is kept, as it would be across batches.
        rows = {(row.network, row.external_id): row for row in map(_row, reversed(posts))}.values()
        uses = Counter(
            use
            for row in rows
            if row.tags
            for use in zip(row.tags.split(ITEM_END), row.spellings.split(ITEM_END), strict=True)
        )
        commonest = dict(use for use, _ in reversed(uses.most_common()))
        aliases = [
            {"network": row.network, "external_id": row.external_id, "alias": row.alias}
            for row in rows
            if row.alias
        ]
        lines = ROW_END.join(map(CELL_END.join, rows))
        return cls(lines, _json(commonest), _json(aliases) if aliases else "")

    def store(self, now: datetime) -> int:
        with transaction.atomic(), connection.cursor() as cursor:
            lock_for_transaction(WRITING_POSTS)
            cursor.execute(INSERT_HASHTAGS, [self.spellings])
            cursor.execute(INSERT_POSTS, [self.rows, now])
            (new,) = cursor.fetchone()
            cursor.execute(RESPELL_HASHTAGS, [self.spellings])
            if self.aliases:
                cursor.execute(INSERT_ALIASES, [self.aliases])
        return int(new)


def store_posts(posts: Sequence[IncomingPost], now: datetime) -> int:
    """Store the posts and return how many of them were new."""
    return PostBatch.of(posts).store(now) if posts else 0


def storable_id(text: str) -> str:
    return text and storable(text[:LONGEST_ID])


def link_keys(links: Sequence[str]) -> list[str]:
    """Each also without its query, since sharing tools add parameters that nobody has listed."""
    keys = [key for link in links[:MOST_LINKS] if (key := link_key(link))]
    bare = (page for key in keys if "/" in (page := key.partition("?")[0]))
    return list(dict.fromkeys([*keys, *bare]))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _row(post: IncomingPost) -> Row:
    text = storable(post.text[:LONGEST_TEXT])
    spellings: dict[str, str] = {}
    for spelling in post.hashtags:
        if name := tag_name(spelling):
            spellings.setdefault(name, storable(spelling).strip().lstrip("#＃"))
    links = [link for link in post.links[:MOST_LINKS] if len(link) <= LONGEST_URL]
    return Row(
        network=post.network,
        external_id=storable_id(post.external_id),
        url=post.url if POST_URL.fullmatch(post.url) else "",
        author_id=storable_id(post.author_id),
        author_handle=storable_id(post.author_handle),
        own_weight=str(post.author_weight if len(spellings) <= MOST_HONEST_TAGS else 0),
        text=text,
        language=storable_id(post.language),
        repost_of=storable_id(post.repost_of),
        is_sensitive=str(post.is_sensitive),
        links=ITEM_END.join(map(storable, links)),
        link_keys=ITEM_END.join(map(storable, link_keys(links))) if links else "",
        terms=ITEM_END.join(terms(text)),
        tags=ITEM_END.join(spellings),
        spellings=ITEM_END.join(spellings.values()),
        created_at=post.created_at.isoformat(),
        alias=storable_id(post.alias),
    )
