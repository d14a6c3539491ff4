"""What an account's standing, and staff's list of accounts, mean for its posts."""

from collections.abc import Iterable

from django.db import connection, transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import ListedAccount, Post

# Held by whoever adds, removes or hides posts, so that a post cannot slip past its own deletion.
WRITING_POSTS = "posts"
# ANALYZE and a rebuild of an index would each wait for the other, so only one may start.
TENDING_POSTS = "tending posts"

# Conditions on a row named `post`.
_ITS_ACCOUNT = (
    "SELECT FROM ingestion_account WHERE network = post.network AND author_id = post.author_id"
)
IS_DELETED = f"EXISTS ({_ITS_ACCOUNT} AND standing = 'deleted')"
IS_HIDDEN = f"""(
    EXISTS ({_ITS_ACCOUNT} AND standing = 'hidden') OR post.repost_of <> '' AND EXISTS (
        SELECT FROM ingestion_post JOIN ingestion_account USING (network, author_id)
        WHERE network = post.network AND external_id = post.repost_of AND standing = 'hidden'
    )
)"""
IS_UNCOUNTED = f"""(
    EXISTS ({_ITS_ACCOUNT} AND is_bot)
    OR (post.network, post.author_id) IN (
        SELECT network, author_id FROM ingestion_listedaccount WHERE author_id <> ''
    )
    OR (post.network, lower(post.author_handle)) IN (
        SELECT network, handle FROM ingestion_listedaccount
    )
)"""

BY_AUTHORS = """
    SELECT id FROM unnest(%s::text[], %s::text[]) AS author (network, author_id)
    JOIN ingestion_post USING (network, author_id)
    WHERE person = hashtext(author.network || author.author_id)
"""
REPOSTS_OF = """
    SELECT repost.id FROM ingestion_post AS original
    JOIN ingestion_post AS repost
    ON repost.repost_of = original.external_id AND repost.network = original.network
    WHERE original.id = ANY(%s::bigint[]) AND repost.repost_of <> ''
"""
REWEIGH = f"""
    WITH changed AS (
        UPDATE ingestion_post AS post SET is_hidden = {IS_HIDDEN}, is_uncounted = {IS_UNCOUNTED}
        WHERE id = ANY(%s::bigint[])
        AND (is_hidden, is_uncounted) <> ({IS_HIDDEN}, {IS_UNCOUNTED})
        RETURNING id, person, weight
    )
    UPDATE ingestion_posttag SET person = CASE WHEN weight > 0 THEN changed.person END
    FROM changed WHERE post_id = changed.id
"""


def ids_by_authors(authors: Iterable[tuple[str, str]]) -> list[int]:
    """The posts of each (network, author's id)."""
    columns = list(map(list, zip(*authors, strict=True)))
    return _ids(BY_AUTHORS, columns) if columns else []


def with_reposts(ids: list[int]) -> list[int]:
    """A repost has a copy of its original's text."""
    return list({*ids, *_ids(REPOSTS_OF, [ids])}) if ids else []


def ids_of_listed(listed: ListedAccount) -> list[int]:
    named = Post.objects.by_handle(listed.handle).filter(network=listed.network)
    authors = [(listed.network, listed.author_id)] if listed.author_id else []
    return [*named.values_list("id", flat=True), *ids_by_authors(authors)]


def reweigh(ids: list[int]) -> None:
    """Bring these posts into line with what is now known about their authors."""
    if ids:
        with transaction.atomic(), connection.cursor() as cursor:
            lock_for_transaction(WRITING_POSTS)
            cursor.execute(REWEIGH, [ids])


def _ids(query: str, parameters: list[list[str]] | list[list[int]]) -> list[int]:
    with connection.cursor() as cursor:
        cursor.execute(query, parameters)
        return [id for (id,) in cursor.fetchall()]
