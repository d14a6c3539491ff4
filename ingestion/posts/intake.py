"""Applying what networks deliver, from a stream or a file. Doing it again changes nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Post
from ingestion.posts.removal import change_accounts, delete_rows, remove_posts
from ingestion.posts.sifting import sift
from ingestion.posts.standing import WRITING_POSTS, with_reposts
from ingestion.posts.storing import PostBatch, link_keys, storable_id, store_posts
from ingestion.sources.deliveries import Delivery, IncomingPost, Repost
from ingestion.text.hashtags import spelling_in
from ingestion.text.plain import storable


@dataclass(frozen=True)
class Applied:
    new: int
    removed: int


@dataclass(frozen=True)
class Intake:
    """Making one needs no database, so it can be done while another is being stored."""

    delivery: Delivery
    batch: PostBatch | None

    @classmethod
    def of(cls, deliveries: Iterable[Delivery]) -> Self:
        delivery = Delivery.joining(deliveries)
        try:
            return cls(delivery, PostBatch.of(delivery.posts) if delivery.posts else None)
        except Exception:  # storing meets it again, and finds the post at fault
            return cls(delivery, None)

    @transaction.atomic
    def store(self, now: datetime) -> Applied:
        """A post that cannot be stored is set aside, and the others go in."""
        if not self.delivery:
            return Applied(0, 0)
        lock_for_transaction(WRITING_POSTS)
        parts = sift(self.delivery, lambda part: self._apply(part, now), now)
        return Applied(sum(part.new for part in parts), sum(part.removed for part in parts))

    def _apply(self, part: Delivery, now: datetime) -> Applied:
        change_accounts(part.accounts, now)
        prepared = self.batch if part is self.delivery else None
        new = prepared.store(now) if prepared else store_posts(part.posts, now)
        _edit(part.edits, now)
        new += store_posts(_with_their_originals(part.reposts), now)
        return Applied(new, remove_posts(part.removals, now))


def _stored(keys: set[tuple[str, str]]) -> dict[tuple[str, str], Post]:
    posts = Post.objects.defer("terms").filter(
        network__in={network for network, _ in keys},
        external_id__in={storable_id(external_id) for _, external_id in keys},
    )
    return {(post.network, post.external_id): post for post in posts}


def _with_their_originals(reposts: Sequence[Repost]) -> list[IncomingPost]:
    """Reposts of posts that we do not hold are of no interest."""
    originals = _stored({(repost.network, repost.original_id) for repost in reposts})
    return [
        IncomingPost(
            network=repost.network,
            external_id=repost.external_id,
            created_at=repost.created_at,
            author_id=repost.author_id,
            repost_of=original.external_id,
            text=original.text,
            hashtags=[spelling_in(original.text, tag) for tag in original.tags],
            links=original.links,
            url=original.url,
            language=original.language,
            is_sensitive=original.is_sensitive,
        )
        for repost in reposts
        if (original := originals.get((repost.network, repost.original_id)))
    ]


def _edit(edits: Sequence[IncomingPost], now: datetime) -> None:
    """Whatever was worked out from the old text goes with its row, and so do its reposts."""
    latest = {(edit.network, edit.external_id): edit for edit in edits}
    changed = []
    for key, post in _stored(set(latest)).items():
        if not (edit := latest.get(key)):
            continue
        if (storable(edit.text), edit.is_sensitive) != (post.text, post.is_sensitive):
            changed.append((post, edit))
        elif (keys := link_keys(edit.links)) != post.link_keys:  # its link card has arrived
            Post.objects.filter(pk=post.pk).update(link_keys=keys)
    delete_rows(with_reposts([post.pk for post, _ in changed]))
    store_posts([replace(edit, created_at=post.created_at) for post, edit in changed], now)
