"""Keeping one source connected, following the phrase list, and storing what it delivers."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait

from django.db import connection
from django.utils import timezone

from ingestion.collecting.budget import is_worth_connecting
from ingestion.collecting.health import show_error, show_state
from ingestion.collecting.inbox import Inbox
from ingestion.collecting.interests import Interests
from ingestion.collecting.threads import SourceThread
from ingestion.collecting.throttling import wanted_phrases
from ingestion.models import Source
from ingestion.sources.base import Backoff, BudgetSpentError, Connector, Phrases, SourceError
from ingestion.sources.deliveries import Delivery

TICK_SECONDS = 0.25
# A connection that lasted this long was a good one, and the next failure waits the least.
STEADY_SECONDS = 60
AFTER_LULL = Backoff(1, 60)


class SourceRunner(SourceThread):
    def __init__(self, source: Source) -> None:
        super().__init__(source)
        self.inbox = Inbox(source)
        self.interests: Interests | None = None
        self.is_heard = False
        self.is_quiet = False
        self.last_post = 0.0
        self.followed: Phrases = {}
        self.follow_after = 0.0
        self.complaints: list[str] = []

    def work(self) -> None:
        failures: Counter[float] = Counter()  # by kind, which its longest wait tells apart
        while not self.stopping.is_set():
            self._commit()
            if state := self._reason_to_wait():
                show_state(self.source, state)
                self.stopping.wait(TICK_SECONDS * 4)
                continue
            started = time.monotonic()
            try:
                self._connect_once()
            except BudgetSpentError:
                self.inbox.was_limited = not self.source.search_only
                show_state(self.source, Source.State.LIMITED)
            except SourceError as error:
                show_error(self.source, error)
                if error.backoff is None:
                    show_state(self.source, Source.State.REFUSED)
                    self.stopping.set()
                    return
                if time.monotonic() - started > STEADY_SECONDS:
                    failures.clear()
                show_state(self.source, Source.State.RETRYING)
                self.stopping.wait(error.backoff.seconds(failures[error.backoff.longest_seconds]))
                failures[error.backoff.longest_seconds] += 1

    def _reason_to_wait(self) -> Source.State | None:
        if not self.source.kind.is_paid:
            return None
        now, row = timezone.now(), Source.objects.filter(pk=self.source.pk)
        if not wanted_phrases(now):
            row.exclude(heard_until=None).update(heard_until=now)  # nothing is being missed
            return Source.State.IDLE
        return None if is_worth_connecting(row.get(), now) else Source.State.LIMITED

    def _connect_once(self) -> None:
        connector = self.connect()
        self.is_heard, self.last_post = False, time.monotonic()
        self._follow(connector, wanted_phrases(timezone.now()))
        try:
            # The socket is read on a thread of its own, because networks drop a slow reader.
            with ThreadPoolExecutor(1) as reader:
                listening = reader.submit(self._listen, connector)
                try:
                    while wait([listening], 0 if self.inbox.is_full else TICK_SECONDS).not_done:
                        self._tick(connector)
                finally:
                    connector.close()
            listening.result()
        finally:
            self._commit()

    def _listen(self, connector: Connector) -> None:
        def receive(delivery: Delivery) -> None:
            self.inbox.waiting.append(delivery)
            self.is_heard = True
            while self.inbox.is_full and not connector.closed.wait(0.01):
                pass
            if delivery.posts:
                self.is_quiet, self.last_post = False, time.monotonic()

        try:
            connector.listen(receive)
        finally:
            connection.close()  # the meter's

    def _tick(self, connector: Connector) -> None:
        if (
            time.monotonic() - self.last_post > connector.longest_lull_seconds
            and not self.inbox.is_full
        ):
            self.is_quiet = True
            seconds = connector.longest_lull_seconds
            raise SourceError(
                f"The connection carried no posts for {seconds:g} seconds.", AFTER_LULL
            )
        self._commit()
        if self.is_heard:
            show_state(
                self.source, Source.State.QUIET if self.is_quiet else Source.State.COLLECTING
            )
        if time.monotonic() < self.follow_after:
            return
        if (phrases := wanted_phrases(timezone.now())) != self.followed:
            try:
                self._follow(connector, phrases)
            except SourceError as error:
                if error.backoff is None:
                    raise
                # The old phrases still bring posts, so the stream stays up.
                show_error(self.source, error)
                self.follow_after += error.backoff.first_seconds

    def _follow(self, connector: Connector, phrases: Phrases) -> None:
        self.follow_after = time.monotonic() + connector.follow_seconds
        complaints = connector.follow(phrases)
        if complaints and complaints != self.complaints:
            show_error(self.source, "\n".join(complaints))
        self.followed, self.complaints = phrases, complaints

    def _commit(self) -> None:
        now = timezone.now()
        self.interests = Interests.current(now, self.interests)
        self.inbox.commit(self.interests, now)
