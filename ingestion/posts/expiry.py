"""Deleting old posts. What was worked out from them stays."""

from datetime import datetime

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.expressions import RawSQL

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Account, Citation, Post, Setback, ShortLink, Tombstone
from ingestion.models.setbacks import KEPT_FOR
from ingestion.posts.removal import delete_rows
from ingestion.posts.standing import WRITING_POSTS
from ingestion.timing import CITED_POST_RETENTION, POST_RETENTION, X_TEXT_RETENTION

BATCH = 10_000


def delete_expired_posts(now: datetime) -> int:
    """Delete one batch of the posts that are past their time, and return how many."""
    Citation.objects.filter(cited_at__lt=now - CITED_POST_RETENTION).delete()
    is_cited = Exists(Citation.objects.filter(post=OuterRef("pk")))
    # Only through its original can a repost be found when that one's author goes.
    reposts = Post.objects.filter(network=OuterRef("network"), repost_of=OuterRef("external_id"))
    is_reposted = Exists(reposts.exclude(repost_of="").exclude(pk=OuterRef("pk")))
    expired = Post.objects.filter(~is_cited, ~is_reposted, stored_at__lt=now - POST_RETENTION)
    ids = list(expired.values_list("id", flat=True)[:BATCH])
    with transaction.atomic():
        lock_for_transaction(WRITING_POSTS)
        delete_rows(ids)
    return len(ids)


def drop_unchecked_text(now: datetime) -> int:
    """Empty one batch of the X posts that may have been deleted unnoticed. Returns how many."""
    limit = now - X_TEXT_RETENTION
    unchecked = Post.objects.filter(network="x", stored_at__lt=limit).exclude(text="")
    ids = list(unchecked.exclude(checked_at__gte=limit).values_list("id", flat=True)[:BATCH])
    # Ranking still needs to know which terms it had, but not in what order.
    unordered = RawSQL("ARRAY(SELECT DISTINCT unnest(terms) ORDER BY 1)", [])
    with transaction.atomic():
        lock_for_transaction(WRITING_POSTS)
        return Post.objects.filter(id__in=ids).update(text="", terms=unordered)


def forget_old_notes(now: datetime) -> None:
    """Those about posts, accounts, failures and links that can no longer matter."""
    Tombstone.objects.filter(expires_at__lt=now).delete()
    Account.objects.filter(expires_at__lt=now).delete()
    Setback.objects.filter(tried_at__lt=now - KEPT_FOR).delete()
    ShortLink.objects.filter(seen_at__lt=now - POST_RETENTION).delete()
