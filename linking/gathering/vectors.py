"""The meanings of posts. Each is worked out when first needed, and kept as long as its post."""

from collections.abc import Iterable

from django.db import connection

from ingestion.base.meaning_model import Vector, meaning_model
from ingestion.text.hashtags import as_prose
from linking.evidence import SeenPost
from linking.meanings import packed, unpacked

LONGEST_READ = 1000  # characters; the model stops well before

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
    """Call it outside a transaction, or others who want the same posts will have to wait."""
    texts = {post.id: post.text or " ".join(post.terms) for post in posts}  # X's text goes early
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT post_id, vector FROM linking_postvector WHERE post_id = ANY(%s::bigint[])",
            [list(texts)],
        )
        stored = dict(cursor.fetchall())
        if new := {id: _embed(text) for id, text in texts.items() if id not in stored}:
            cursor.execute(INSERT_VECTORS, [list(new), list(new.values())])
    return dict(zip(stored | new, unpacked((stored | new).values()), strict=True))


def _embed(text: str) -> bytes:
    return packed(meaning_model().embed(as_prose(text[:LONGEST_READ])))
