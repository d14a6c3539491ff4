"""Handles for authors whom a stream names only by id, looked up in the background."""

from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

from django.db import connection, transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Account, Article, ListedAccount, Post
from ingestion.posts.standing import WRITING_POSTS, ids_by_authors, ids_of_listed, reweigh
from ingestion.posts.storing import storable_id
from ingestion.sources import CONNECTORS
from ingestion.sources.base import Connector
from ingestion.sources.deliveries import Standing
from ingestion.timing import CITED_POST_RETENTION

FRESH_FOR = timedelta(days=7)
UNKNOWN_HANDLE_RETRIED_AFTER = timedelta(days=1)

# Two statements, so that a page never waits for a row that the collector has locked.
ADD_ACCOUNTS = """
    INSERT INTO ingestion_account (network, author_id, look_up_at, expires_at)
    SELECT network, author_id, %(now)s, %(expiry)s
    FROM unnest(%(networks)s::text[], %(authors)s::text[]) AS wanted (network, author_id)
    WHERE (network, author_id) NOT IN (
        SELECT network, author_id FROM ingestion_account
        WHERE network = ANY(%(networks)s) AND author_id = ANY(%(authors)s)
    )
    ON CONFLICT DO NOTHING
"""
REFRESH_ACCOUNTS = """
    UPDATE ingestion_account SET look_up_at = %(now)s, expires_at = %(expiry)s
    WHERE (network, author_id) IN (
        SELECT network, author_id FROM ingestion_account
        JOIN unnest(%(networks)s::text[], %(authors)s::text[]) AS wanted (network, author_id)
        USING (network, author_id)
        WHERE look_up_at IS NULL AND coalesce(looked_up_at < %(stale)s, true)
        FOR UPDATE OF ingestion_account SKIP LOCKED
    )
"""


def want_handles(posts: Iterable[Post], now: datetime) -> None:
    authors = sorted({(post.network, post.author_id) for post in _without_handles(posts)})
    if authors:
        networks, ids = map(list, zip(*authors, strict=True))
        times = {"now": now, "expiry": now + CITED_POST_RETENTION, "stale": now - FRESH_FOR}
        with connection.cursor() as cursor:
            for statement in (ADD_ACCOUNTS, REFRESH_ACCOUNTS):
                cursor.execute(statement, {"networks": networks, "authors": ids, **times})


def show_handles(posts: Iterable[Post], now: datetime) -> None:
    """Give the posts, in memory, the handles that are known, and ask for any that are free."""
    if nameless := _without_handles(posts):
        accounts = Account.objects.filter(
            network__in={post.network for post in nameless},
            author_id__in={post.author_id for post in nameless},
        )
        handles = {(account.network, account.author_id): account.handle for account in accounts}
        want_handles([post for post in nameless if not CONNECTORS[post.network].is_paid], now)
        for post in nameless:
            post.author_handle = handles.get((post.network, post.author_id), "")


def shown_posts(post_ids: Sequence[int], now: datetime) -> list[Post]:
    """Those that may still be shown, in the same order and with their handles."""
    posts = Post.objects.shown().defer("terms").in_bulk(post_ids)
    show_handles(posts.values(), now)
    return [posts[id] for id in post_ids if id in posts]


def look_up_authors(connector: Connector, network: str, most: int, now: datetime) -> int:
    """Look up one batch, the most lately wanted first. Returns how many were asked about."""
    due = Account.objects.filter(network=network, look_up_at__lte=now).order_by("-look_up_at")
    accounts = list(due[:most])
    asked = [account.author_id for account in accounts if account.standing == Standing.ACTIVE]
    found = connector.profiles(asked, by_handle=False) if asked else []
    profiles = {profile.author_id: profile for profile in found}
    relabelled = []
    for account in accounts:
        account.look_up_at, account.looked_up_at = None, now
        if profile := profiles.get(account.author_id):
            if account.is_bot != profile.is_bot:
                relabelled.append((network, account.author_id))
            account.handle, account.is_bot = storable_id(profile.handle), profile.is_bot
    if accounts:
        with transaction.atomic():
            lock_for_transaction(WRITING_POSTS)
            Account.objects.bulk_update(
                accounts, ["handle", "is_bot", "look_up_at", "looked_up_at"]
            )
            reweigh(ids_by_authors(relabelled))
    return len(asked)


def look_up_listed(connector: Connector, network: str, most: int, now: datetime) -> int:
    """Find the ids of accounts that staff listed by handle. Returns how many were asked about."""
    unknown = ListedAccount.objects.filter(network=network, author_id="")
    listed = list(unknown.exclude(looked_up_at__gt=now - UNKNOWN_HANDLE_RETRIED_AFTER)[:most])
    found = connector.profiles([one.handle for one in listed], by_handle=True) if listed else []
    ids = {profile.handle.lower(): storable_id(profile.author_id) for profile in found}
    for one in listed:
        one.author_id = ids.get(one.handle, "")
        unedited = ListedAccount.objects.filter(pk=one.pk, handle=one.handle)
        if unedited.update(author_id=one.author_id, looked_up_at=now) and one.author_id:
            recount([one], now)
    return len(listed)


@transaction.atomic
def block_author(post: Post, now: datetime) -> ListedAccount | None:
    """None if the post does not say who wrote it."""
    show_handles([post], now)
    if not (handle := (post.author_handle or post.author_id).lower()):
        return None
    listed, _ = ListedAccount.objects.get_or_create(
        network=post.network,
        handle=handle,
        defaults={"reason": ListedAccount.Reason.BLOCKED, "author_id": post.author_id},
    )
    recount([listed], now)
    return listed


def recount(accounts: Sequence[ListedAccount], now: datetime) -> None:
    """Call it when these have joined or left the list."""
    for listed in accounts:
        reweigh(ids_of_listed(listed))
    Article.objects.current(now).update(rank_at=now)


def _without_handles(posts: Iterable[Post]) -> list[Post]:
    return [
        post
        for post in posts
        if post.author_id and not post.author_handle and CONNECTORS[post.network].most_profiles
    ]
