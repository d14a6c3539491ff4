"""Keeping one source connected, following the phrase list, and storing what it delivers."""

import logging
import threading
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace

from django.db import Error, connection, transaction
from django.utils import timezone

from ingestion.base.locks import lock_if_free
from ingestion.models import Source, StreamPhrase
from ingestion.models.sources import billing_day
from ingestion.posts.storing import store_posts
from ingestion.sources import CONNECTORS
from ingestion.sources.base import Connector, Delivery, SourceError
from ingestion.text.plain import shorten, storable

log = logging.getLogger(__name__)

TICK_SECONDS = 0.5
# A connection that lasted this long was a good one, and the next failure waits the least.
STEADY_SECONDS = 60
AFTER_BUG_SECONDS = 60


class SourceRunner(threading.Thread):
    def __init__(self, source: Source) -> None:
        super().__init__(name=f"source-{source.pk}")
        self.source = source
        self.stop = threading.Event()
        # The socket is read on another thread, because networks drop a slow reader.
        # Deliveries stay here until they are committed, through a database outage too.
        self.inbox: deque[Delivery] = deque()
        self.allowance = 0
        self.heard = False
        self.followed: set[str] = set()
        self.follow_after = 0.0
        self.complaints = ""
        self.shown: tuple[str, str] | None = None

    def run(self) -> None:
        while not self.stop.is_set():
            pause = TICK_SECONDS * 4
            try:
                with lock_if_free(f"source {self.source.pk}") as mine:
                    if mine:
                        self._keep_connected()
            except Error as error:
                log.warning("%s is waiting for the database: %s", self.source, error)
            except Exception:
                log.exception("Collecting from %s failed", self.source)
                pause = AFTER_BUG_SECONDS
            connection.close()
            self.stop.wait(pause)

    def _keep_connected(self) -> None:
        failures = 0
        while not self.stop.is_set():
            self._commit_inbox()
            current = Source.objects.filter(pk=self.source.pk).first()
            self.allowance = current.posts_left_today(timezone.now()) if current else 0
            if self.allowance <= 0 or not _phrases():
                self._show(Source.State.LIMITED if self.allowance <= 0 else Source.State.IDLE)
                self.stop.wait(TICK_SECONDS)
                continue
            started = time.monotonic()
            try:
                self._connect_once()
            except SourceError as error:
                log.warning("%s: %s", self.source, error)
                if error.backoff is None:
                    self._show(Source.State.REFUSED, str(error))
                    self.stop.set()
                    return
                failures = 0 if time.monotonic() - started > STEADY_SECONDS else failures
                self._show(Source.State.RETRYING, str(error))
                self.stop.wait(error.backoff.seconds(failures))
                failures += 1

    def _connect_once(self) -> None:
        connector = CONNECTORS[self.source.network](self.source.url, self.source.token)
        self.heard = False
        self._follow(connector, _phrases())
        try:
            with ThreadPoolExecutor(1) as reader:
                listening = reader.submit(connector.listen, self._receive)
                try:
                    while not self.stop.is_set() and wait([listening], TICK_SECONDS).not_done:
                        self._tick(connector)
                finally:
                    connector.close()
            listening.result()
        finally:
            self._commit_inbox()

    def _receive(self, delivery: Delivery) -> bool:
        self.heard = True
        self.inbox.append(delivery)
        self.allowance -= delivery.billed_posts
        return self.allowance > 0

    def _tick(self, connector: Connector) -> None:
        self._commit_inbox()
        phrases = _phrases()
        if time.monotonic() >= self.follow_after and set(phrases) != self.followed:
            try:
                self._follow(connector, phrases)
            except SourceError as error:
                if error.backoff is None:
                    raise
                # The old phrases still bring posts, so the stream stays up.
                self.complaints = str(error)
                self.follow_after += error.backoff.first_seconds
        if self.heard:
            self._show(Source.State.COLLECTING, self.complaints)

    def _follow(self, connector: Connector, phrases: list[str]) -> None:
        self.follow_after = time.monotonic() + connector.follow_seconds
        self.complaints = "\n".join(connector.follow(phrases))
        self.followed = set(phrases)

    def _commit_inbox(self) -> None:
        deliveries = list(self.inbox.copy())
        posts = [post for delivery in deliveries for post in delivery.posts]
        billed = sum(delivery.billed_posts for delivery in deliveries)
        if posts or billed:
            now = timezone.now()
            row = Source.objects.filter(pk=self.source.pk)
            with transaction.atomic():
                # A network's clock may be ahead of ours, and a ranking ignores the future.
                store_posts([replace(p, created_at=min(p.created_at, now)) for p in posts], now)
                so_far = sum(source.posts_billed_today(now) for source in row)
                row.update(
                    billed_posts=so_far + billed, billed_on=billing_day(now), last_post_at=now
                )
        for _ in deliveries:
            self.inbox.popleft()

    def _show(self, state: Source.State, error: str = "") -> None:
        if self.shown != (state, error):
            unedited = Source.objects.filter(pk=self.source.pk, edited_at=self.source.edited_at)
            unedited.update(state=state, last_error=shorten(storable(error), 1000))
            self.shown = (state, error)


def _phrases() -> list[str]:
    return list(StreamPhrase.objects.values_list("text", flat=True))
