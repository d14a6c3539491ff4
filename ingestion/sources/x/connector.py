"""X as a source: its stream or, on plans that have none, its recent search."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime, timedelta

from ingestion.sources.base import BudgetSpentError, Connector, Deliver, Phrases, Purpose, Setup
from ingestion.sources.deliveries import Delivery, GapCause, Profile
from ingestion.sources.x.following import XRules
from ingestion.sources.x.lookups import XLookups
from ingestion.sources.x.stream import XStream

POLL_SECONDS = 60.0
SEARCHABLE_AFTER = timedelta(seconds=15)  # X refuses a period that ends in the last ten seconds
LONGEST_CATCH_UP = timedelta(hours=24)


class XConnector(Connector):
    tag_page = "https://x.com/hashtag/{tag}?f=live"
    is_paid = True
    takes_token = needs_token = True
    can_search = True
    follow_seconds = 30  # a change is two requests as a rule, and X allows 100 in 15 minutes
    most_rechecked = 100
    most_profiles = 100

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        # A client each, because a requests session is not safe to share between threads.
        self.rules = XRules(setup)
        self.stream = XStream(setup)
        self.lookups = XLookups(setup, self.closed)
        self.phrases: Phrases = {}

    def follow(self, phrases: Phrases) -> list[str]:
        self.phrases = phrases
        return [] if self.setup.search_only else self.rules.follow(phrases)

    def listen(self, deliver: Deliver) -> None:
        (self._poll if self.setup.search_only else self.stream.listen)(deliver)

    def close(self) -> None:
        super().close()
        self.stream.close()

    def search(
        self, phrases: Phrases, start: datetime, end: datetime | None, purpose: Purpose
    ) -> Iterator[Delivery]:
        if end:
            self.closed.wait((end + SEARCHABLE_AFTER - datetime.now(UTC)).total_seconds())
            end += timedelta(seconds=1)  # X takes whole seconds, and leaves out the last
        return self.lookups.search(phrases, start, end, purpose)

    def recheck(self, keys: Sequence[str]) -> tuple[Delivery, Sequence[str]]:
        return self.lookups.recheck(keys)

    def profiles(self, accounts: Sequence[str], *, by_handle: bool) -> list[Profile]:
        return self.lookups.profiles(accounts, by_handle=by_handle)

    def _poll(self, deliver: Deliver) -> None:
        end = datetime.now(UTC) - SEARCHABLE_AFTER
        start = self.setup.heard_until or end - timedelta(seconds=POLL_SECONDS)
        if end - start > LONGEST_CATCH_UP:
            start = end - LONGEST_CATCH_UP
            deliver(Delivery(at=start, gap=GapCause.OUTAGE))
        while not self.closed.is_set():
            try:
                for delivery in self.search(self.phrases, min(start, end), end, Purpose.SEARCH):
                    deliver(delivery)
            except BudgetSpentError:
                deliver(Delivery(at=end, gap=GapCause.BUDGET))
                raise
            if not self.closed.is_set():  # or else the search was cut short
                deliver(Delivery(at=end))
            self.closed.wait(POLL_SECONDS)
            start, end = end, datetime.now(UTC) - SEARCHABLE_AFTER
