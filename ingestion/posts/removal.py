"""Removing posts when their networks say so, and keeping them removed."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import connection

from ingestion.models import Post, Tombstone
from ingestion.posts.standing import ids_by_authors, reweigh, with_reposts
from ingestion.posts.storing import storable_id
from ingestion.sources.deliveries import AccountChange, Removal, Standing
from ingestion.timing import CITED_POST_RETENTION

# Nearly every deletion is of a post that we never held. This outlasts any stream's replay.
UNKNOWN_REMEMBERED = timedelta(days=3)

# Django's own cascade would load every post, text and all, before deleting it.
DELETE_POSTS = """
    WITH uses AS (DELETE FROM ingestion_posttag WHERE post_id = ANY(%(ids)s::bigint[]))
    DELETE FROM ingestion_post WHERE id = ANY(%(ids)s::bigint[])
"""
NAMED_POSTS = """
    WITH named AS (SELECT * FROM unnest(%s::text[], %s::text[]) AS named (network, key))
    SELECT id FROM named JOIN ingestion_post USING (network) WHERE external_id = key
    UNION SELECT id FROM named JOIN ingestion_post USING (network)
        WHERE repost_of = key AND repost_of <> ''
    UNION SELECT post_id FROM named JOIN ingestion_postalias USING (key)
"""
# The later event wins, in whichever order they come.
RECORD_STANDINGS = """
    INSERT INTO ingestion_account AS known (network, author_id, standing, standing_at, expires_at)
    SELECT * FROM unnest(%s::text[], %s::text[], %s::text[], %s::timestamptz[], %s::timestamptz[])
    ON CONFLICT (network, author_id) DO UPDATE SET
        standing = excluded.standing, standing_at = excluded.standing_at,
        handle = CASE WHEN excluded.standing = 'deleted' THEN '' ELSE known.handle END,
        expires_at = greatest(known.expires_at, excluded.expires_at)
    WHERE known.standing_at IS NULL OR known.standing_at <= excluded.standing_at
    RETURNING network, author_id, standing
"""


def delete_rows(ids: list[int]) -> None:
    if ids:
        with connection.cursor() as cursor:
            cursor.execute(DELETE_POSTS, {"ids": ids})


def remove_posts(removals: Sequence[Removal], now: datetime) -> int:
    """Returns how many stored posts went."""
    named = {(network, clean) for network, key in removals if (clean := storable_id(key))}
    if not named:
        return 0
    with connection.cursor() as cursor:
        cursor.execute(NAMED_POSTS, list(map(list, zip(*named, strict=True))))
        held = with_reposts([id for (id,) in cursor.fetchall()])
    _mark_graves(named, now + UNKNOWN_REMEMBERED, lengthen=False)
    bury(held, now)
    return len(held)


def bury(ids: list[int], now: datetime) -> None:
    """Delete these posts, so that neither a replay nor an import brings them back."""
    if ids:
        keys = Post.objects.filter(id__in=ids).values_list("network", "external_id")
        _mark_graves(set(keys), now + CITED_POST_RETENTION, lengthen=True)
        delete_rows(ids)


def change_accounts(changes: Sequence[AccountChange], now: datetime) -> None:
    latest = {
        (change.network, author_id): change
        for change in sorted(changes, key=lambda change: change.at)
        if (author_id := storable_id(change.author_id))
    }
    if not latest:
        return
    rows = [
        (*author, change.standing.value, change.at, now + _remembered(change.standing))
        for author, change in latest.items()
    ]
    with connection.cursor() as cursor:
        cursor.execute(RECORD_STANDINGS, list(map(list, zip(*rows, strict=True))))
        standings = {(network, author): standing for network, author, standing in cursor.fetchall()}
    deleted = {author for author, standing in standings.items() if standing == Standing.DELETED}
    bury(with_reposts(ids_by_authors(deleted)), now)
    reweigh(with_reposts(ids_by_authors(standings.keys() - deleted)))


def _remembered(standing: Standing) -> timedelta:
    return UNKNOWN_REMEMBERED if standing == Standing.ACTIVE else CITED_POST_RETENTION


def _mark_graves(keys: set[tuple[str, str]], until: datetime, *, lengthen: bool) -> None:
    Tombstone.objects.bulk_create(
        [Tombstone(network=network, key=key, expires_at=until) for network, key in keys],
        ignore_conflicts=not lengthen,
        update_conflicts=lengthen,
        unique_fields=["key", "network"],
        update_fields=["expires_at"],
    )
