"""Deleting old posts. What was worked out from them stays."""

from datetime import datetime

from django.db import connection

from ingestion.timing import POST_RETENTION

BATCH = 10_000

# Django's own cascade would load every post, text and all, before deleting it.
DELETE_POSTS = """
    WITH expired AS (
        DELETE FROM ingestion_post
        WHERE id = ANY(ARRAY(SELECT id FROM ingestion_post WHERE stored_at < %s LIMIT %s))
        RETURNING id
    ), uses AS (
        DELETE FROM ingestion_posttag WHERE post_id = ANY(ARRAY(SELECT id FROM expired))
    )
    SELECT count(*) FROM expired
"""


def delete_expired_posts(now: datetime) -> int:
    """Delete one batch of the posts that are past their time, and return how many."""
    with connection.cursor() as cursor:
        cursor.execute(DELETE_POSTS, [now - POST_RETENTION, BATCH])
        return int(cursor.fetchone()[0])
