"""What a source has delivered and the database has yet to commit."""

import time
from collections import deque
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import F

from ingestion.collecting.health import record_gap, show_error
from ingestion.collecting.interests import Interests
from ingestion.models import Source
from ingestion.posts.intake import Intake
from ingestion.posts.links import note_short_links
from ingestion.sources.deliveries import LATEST_ARRIVAL, Delivery, GapCause, IncomingPost

# The reader waits when it is this far ahead, as it soon is in a replay.
FULL = 10_000


class Inbox:
    """One thread adds to it and another commits. It holds its contents through an outage."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.waiting: deque[Delivery] = deque()
        self.stored: deque[tuple[float, int]] = deque()  # when, and how many posts
        self.last_notice = ""
        self.shown_rate: int | None = None
        # Whether the next gap is one that we chose.
        self.was_limited = source.state == Source.State.LIMITED

    @property
    def is_full(self) -> bool:
        return len(self.waiting) >= FULL

    def commit(self, interests: Interests, now: datetime) -> None:
        """Store the posts together with how far the source has got, so a crash loses neither."""
        deliveries = list(self.waiting.copy())
        row = Source.objects.filter(pk=self.source.pk)
        if deliveries:
            intake = Intake.of([self._chosen(Delivery.joining(deliveries), interests, now)])
            with transaction.atomic():
                new = intake.store(now).new
                note_short_links(intake.delivery.posts, interests.sites, now)
                if source := row.filter(url=self.source.url).select_for_update(no_key=True).first():
                    self._advance(source, deliveries, now)
                    source.last_post_at = now if new else source.last_post_at
                    source.unreadable = F("unreadable") + sum(d.is_unreadable for d in deliveries)
                    source.save(
                        update_fields=[
                            "heard_from",
                            "heard_until",
                            "cursor",
                            "last_post_at",
                            "unreadable",
                        ]
                    )
            for notice in {delivery.notice for delivery in deliveries} - {"", self.last_notice}:
                show_error(self.source, notice)
                self.last_notice = notice
            self.stored.append((time.monotonic(), new))
            for _ in deliveries:
                self.waiting.popleft()
        while self.stored and time.monotonic() - self.stored[0][0] > 60:
            self.stored.popleft()
        if (rate := sum(count for _, count in self.stored)) != self.shown_rate:
            row.update(posts_per_minute=rate)
            self.shown_rate = rate

    def _chosen(self, delivery: Delivery, interests: Interests, now: datetime) -> Delivery:
        # An edit may overtake its post, or be what makes it worth keeping.
        early_edits = [edit for edit in delivery.edits if now - edit.created_at < LATEST_ARRIVAL]
        # A network's clock may be ahead of ours, and a ranking ignores the future.
        posts = [
            post if post.created_at <= now else replace(post, created_at=now)
            for post in (*delivery.posts, *early_edits)
            if self.source.kind.is_paid or _is_wanted(post, interests)
        ]
        reposts = [one._replace(created_at=min(one.created_at, now)) for one in delivery.reposts]
        return replace(delivery, posts=posts, reposts=reposts)

    def _advance(self, source: Source, deliveries: list[Delivery], now: datetime) -> None:
        for delivery in deliveries:
            source.cursor = delivery.cursor or source.cursor
            if delivery.at:
                at, before = min(delivery.at, now), source.heard_until
                if delivery.gap and before and before < at:
                    cause = GapCause.BUDGET if self.was_limited else delivery.gap
                    record_gap(source, before, at, cause)
                if delivery.gap:
                    self.was_limited = False
                source.heard_from = source.heard_from or at
                source.heard_until = max(at, before or at)


def _is_wanted(post: IncomingPost, interests: Interests) -> bool:
    try:
        return interests.include(post)
    except Exception:  # storing reads it the same way, and will set it aside
        return True
