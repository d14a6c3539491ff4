"""X's filtered stream, through tweepy."""

import json
import math
import time
from collections import deque
from dataclasses import replace
from datetime import UTC, datetime

import tweepy

from ingestion.sources.base import Deliver, Purpose, Setup, SourceError
from ingestion.sources.deliveries import Delivery, GapCause
from ingestion.sources.x.posts import FIELDS, count_billed, describe_error, read_x_payload
from ingestion.sources.x.transport import AFTER_NETWORK_ERROR, TWEEPY_URL, XTransport

COSTLIEST_MESSAGE = 3  # a post, with the ones it replies to and quotes
PAID_AHEAD = 25
# When we hang up, X may have sent this much more at the going rate, and bills for it.
IN_FLIGHT_SECONDS = 0.5
RATE_SECONDS = 1.0
TOP_RATE = 250  # posts a second, as X documents


class XStream(tweepy.StreamingClient):
    """Ends with its first connection. tweepy's own retries never give up and cannot be stopped."""

    deliver: Deliver

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup.token, return_type=dict)
        self.transport = XTransport(setup.url)
        self.session.mount(TWEEPY_URL, self.transport)
        self.meter = setup.meter
        self.paid = 0
        self.recent: deque[tuple[float, int]] = deque()  # when, and what it cost
        self.closed = False
        self.failure: Exception = SourceError("X closed the stream.", AFTER_NETWORK_ERROR)

    def listen(self, deliver: Deliver) -> None:
        self.deliver = deliver
        self._pay(0)
        try:
            self.filter(tweet_fields=FIELDS, expansions=["referenced_tweets.id"])
        finally:
            self.meter.settle(self.paid, self._in_flight())
        if not self.closed:
            raise self.failure

    def close(self) -> None:
        self.closed = True
        self.disconnect()
        self.transport.interrupt()

    def on_connect(self) -> None:
        self._pass_on(Delivery(at=datetime.now(UTC), gap=GapCause.OUTAGE))  # it replays nothing

    def on_keep_alive(self) -> None:
        self._pass_on(Delivery(at=datetime.now(UTC)))

    def on_data(self, raw_data: bytes) -> None:
        now, billed = datetime.now(UTC), 1
        try:
            payload = json.loads(raw_data)
            billed = count_billed(payload)
            if "data" not in payload and "errors" in payload:
                reason = "; ".join(map(describe_error, payload["errors"]))
                self.failure = SourceError(f"X closed the stream. {reason}", AFTER_NETWORK_ERROR)
                return
            read = read_x_payload(payload)
            posts = [post.as_received(now) for post in read.posts]
            delivery = replace(read, posts=posts, at=now, is_unreadable=not posts)
        except AttributeError, RecursionError, TypeError, ValueError:
            delivery = Delivery(is_unreadable=True)
        self._pass_on(delivery)
        self._pay(billed)

    def on_closed(self, response: object) -> None:
        self.disconnect()

    def on_connection_error(self) -> None:
        self.on_exception(SourceError("X's stream broke or went silent.", AFTER_NETWORK_ERROR))

    def on_exception(self, exception: Exception) -> None:
        self.failure = exception
        self.disconnect()

    def _pass_on(self, delivery: Delivery) -> None:
        self.deliver(delivery)
        if self.closed:
            self.close()

    def _pay(self, billed: int) -> None:
        """Keep the next message paid for, so that a crash can only count too many."""
        self.paid -= billed
        if billed:
            self.recent.append((time.monotonic(), billed))
        self._forget_old_costs()
        if self.paid < COSTLIEST_MESSAGE:
            self.paid += self.meter.take(Purpose.STREAM, COSTLIEST_MESSAGE - self.paid, PAID_AHEAD)

    def _in_flight(self) -> int:
        self._forget_old_costs()
        if not self.recent:
            return 0
        (first_at, first_cost), cost = self.recent[0], sum(cost for _, cost in self.recent)
        rate = (cost - first_cost) / max(time.monotonic() - first_at, 1 / TOP_RATE)
        return math.ceil(min(rate, TOP_RATE * cost / len(self.recent)) * IN_FLIGHT_SECONDS)

    def _forget_old_costs(self) -> None:
        while self.recent and time.monotonic() - self.recent[0][0] > RATE_SECONDS:
            self.recent.popleft()
