"""The meanings of posts. Each is worked out once, and kept as long as its post."""

from collections.abc import Collection, Iterable

from django.db import connection
from django.utils import timezone

from ingestion.base.meaning_model import Vector, meaning_model
from ingestion.base.setbacks import set_aside
from ingestion.models import Setback
from ingestion.text.hashtags import as_prose
from linking.evidence import SeenPost
from linking.meanings import packed, unpacked

LONGEST_READ = 1000  # characters; the model stops well before

# X's text goes early, and its terms then stand in for it.
SELECT_VECTORS = """
    SELECT wanted.id, vector, CASE WHEN vector IS NULL THEN coalesce((
        SELECT coalesce(nullif(text, ''), array_to_string(terms, ' '))
        FROM ingestion_post WHERE id = wanted.id
    ), '') END
    FROM unnest(%s::bigint[]) AS wanted (id) LEFT JOIN linking_postvector ON post_id = wanted.id
"""
# The lock passes over a post that is being deleted, where the foreign key would fail.
INSERT_VECTORS = """
    INSERT INTO linking_postvector (post_id, vector)
    SELECT id, vector FROM unnest(%s::bigint[], %s::bytea[]) AS new (id, vector)
    JOIN ingestion_post USING (id)
    ORDER BY id
    FOR KEY SHARE OF ingestion_post SKIP LOCKED
    ON CONFLICT DO NOTHING
"""


def post_vectors(posts: Iterable[SeenPost]) -> dict[int, Vector]:
    return vectors_by_id({post.id for post in posts})


def vectors_by_id(ids: Collection[int]) -> dict[int, Vector]:
    """Call it outside a transaction, or others who want the same posts will have to wait."""
    with connection.cursor() as cursor:
        cursor.execute(SELECT_VECTORS, [list(ids)])
        rows = cursor.fetchall()
        stored = {id: vector for id, vector, _ in rows if vector}
        if new := {id: _embed(text) for id, vector, text in rows if not vector}:
            cursor.execute(INSERT_VECTORS, [list(new), list(new.values())])
    for id in (id for id, vector in new.items() if not any(vector)):
        set_aside(Setback.Step.MEANING, str(id), "", timezone.now())
    return dict(zip(stored | new, unpacked((stored | new).values()), strict=True))


def _embed(text: str) -> bytes:
    return packed(meaning_model().embed(as_prose(text[:LONGEST_READ])))
