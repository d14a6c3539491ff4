"""How tags were used in the window: their counts, and a sample of each one's posts."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby
from typing import Any

from django.db import connection

from linking.evidence import Candidate, SeenPost, Window
from linking.gathering.posts import SEEN_COLUMNS

MOST_COUNTED = 5_000
SAMPLE = 24

# The sample has each wording and each person once, so a flood takes one place in it. Ordering by
# hash makes it random, yet the same for every article, so that its posts are embedded once.
TURNS = """
    SELECT post_id, wording, row_number() OVER (PARTITION BY person ORDER BY wording) AS turn
    FROM (
        SELECT DISTINCT ON (wording) * FROM counted WHERE wording <= bound
        ORDER BY wording, created_at, person
    ) AS originals
    ORDER BY turn, wording
    LIMIT %(sample)s
"""
# A busy tag fills its sample from the lowest sixteenth of the hashes, which saves sorting the rest.
LOW_HASH, HIGHEST_HASH = -(2**31) + 2**28, 2**31 - 1
# People are counted by a subquery, which can hash them. count(DISTINCT) would sort.
USES = f"""
    SELECT tag.id, tag.name, used.posts, used.people, used.networks, use.spelling, {SEEN_COLUMNS}
    FROM ingestion_hashtag AS tag, LATERAL (
        WITH counted AS MATERIALIZED (
            SELECT post_id, person, wording, network, created_at FROM ingestion_posttag
            WHERE hashtag_id = tag.id AND created_at BETWEEN %(start)s AND %(end)s
            AND person IS NOT NULL AND post_id <> ALL(%(unseen)s::bigint[])
            ORDER BY created_at DESC FETCH FIRST %(most_counted)s ROWS WITH TIES
        )
        SELECT
            count(*) AS posts,
            (SELECT count(*) FROM (SELECT DISTINCT person FROM counted) AS each) AS people,
            ARRAY(SELECT network FROM counted GROUP BY network ORDER BY count(*) DESC, network)
                AS networks,
            (
                SELECT ids FROM (VALUES ({LOW_HASH}), ({HIGHEST_HASH})) AS bounds (bound), LATERAL (
                    SELECT array_agg(post_id ORDER BY turn, wording) AS ids,
                        count(*) FILTER (WHERE turn = 1) = %(sample)s AS is_full
                    FROM ({TURNS}) AS turns
                ) AS drawn
                WHERE is_full OR bound = {HIGHEST_HASH}
                LIMIT 1
            ) AS sample
        FROM counted
    ) AS used, unnest(used.sample) WITH ORDINALITY AS sampled (id, place), LATERAL (
        SELECT * FROM ingestion_post WHERE id = sampled.id OFFSET 0
    ) AS post, LATERAL (
        SELECT spelling FROM ingestion_posttag
        WHERE post_id = sampled.id AND hashtag_id = tag.id OFFSET 0
    ) AS use
    WHERE tag.name = ANY(%(tags)s)
    ORDER BY tag.name, place
"""


def by_tag(posts: Iterable[SeenPost]) -> dict[str, list[SeenPost]]:
    """The posts of each tag. Tags and posts are both in the order that they came."""
    grouped: dict[str, list[SeenPost]] = defaultdict(list)
    for post in posts:
        for tag in post.tags:
            grouped[tag].append(post)
    return dict(grouped)


def commonest(grouped: dict[str, list[SeenPost]], most: int) -> list[str]:
    return sorted(grouped, key=lambda tag: (-len(grouped[tag]), tag))[:most]


def look_up_tags(
    tags: Collection[str], matches: Sequence[SeenPost], window: Window, unseen: Collection[int] = ()
) -> list[Candidate]:
    """A candidate for each of the tags that somebody used in the window."""
    limits = {"most_counted": MOST_COUNTED, "sample": SAMPLE}
    lists: dict[str, list[Any]] = {"tags": list(tags), "unseen": list(unseen)}
    with connection.cursor() as cursor:
        cursor.execute(USES, {**lists, "start": window[0], "end": window[1], **limits})
        rows = cursor.fetchall()
    matched = by_tag(matches)
    candidates = []
    for (hashtag_id, tag, posts, people, networks), group in groupby(rows, lambda row: row[:5]):
        uses = list(group)
        # Not the hashtag's own spelling, which later posts may have decided.
        ((spelling, _),) = Counter(use[5] for use in uses).most_common(1)
        sample = [SeenPost(*use[6:]) for use in uses]
        candidates.append(
            Candidate(
                hashtag_id, tag, spelling, posts, people, networks, sample, matched.get(tag, [])
            )
        )
    return candidates
