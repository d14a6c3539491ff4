"""X's filtered stream, through tweepy."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import tweepy
from requests import RequestException

from ingestion.sources.base import Connector, Delivery, SourceError
from ingestion.sources.x.posts import count_billed, read_x_payload
from ingestion.sources.x.transport import AFTER_NETWORK_ERROR, TWEEPY_URL, XTransport
from ingestion.text.terms import terms

log = logging.getLogger(__name__)

# Marks our rules, so that other programs can share the X app.
RULE_TAG = "intheknow"
FIELDS = ["author_id", "created_at", "entities", "lang", "note_tweet", "referenced_tweets"]


def rule_for(phrase: str) -> str:
    """All of the words, in any order. Quotes keep a headline's words from being operators."""
    return " ".join(f'"{word}"' for word in phrase.split() if terms(word)) + " lang:en"


class XConnector(Connector):
    needs_token = True
    follow_seconds = 30  # a change is up to three requests, and X allows 100 in 15 minutes

    def __init__(self, url: str, token: str) -> None:
        super().__init__(url, token)
        # A client each, because a requests session is not safe to share between threads.
        self.rules = _Client(url, token)
        self.stream = _Client(url, token)

    def follow(self, phrases: Sequence[str]) -> list[str]:
        wanted = dict.fromkeys(map(rule_for, phrases))
        try:
            existing = list(self._list_rules())
            ours = [rule for rule in existing if rule.get("tag") == RULE_TAG]
            unwanted = [rule["id"] for rule in ours if rule["value"] not in wanted]
            # X answers 2xx even when it turns a change down.
            errors = self.rules.delete_rules(unwanted).get("errors", []) if unwanted else []
            if refusals := self._add_missing(wanted, existing):
                # One bad rule may have voided the rest of its batch.
                refused = {error.get("value") for error in refusals}
                others = [rule for rule in wanted if rule not in refused]
                errors += refusals + self._add_missing(others, self._list_rules())
        except RequestException as error:
            raise SourceError(f"Could not set X's rules: {error}", AFTER_NETWORK_ERROR) from error
        return list(dict.fromkeys(map(_describe, errors)))

    def listen(self, deliver: Callable[[Delivery], bool]) -> None:
        self.stream.deliver = deliver
        self.stream.filter(tweet_fields=FIELDS, expansions=["referenced_tweets.id"])
        if not self.stream.closed:
            raise self.stream.failure

    def close(self) -> None:
        self.stream.close()

    def _add_missing(
        self, wanted: Iterable[str], existing: Iterable[dict[str, str]]
    ) -> list[dict[str, Any]]:
        """Returns X's errors."""
        present = {rule["value"] for rule in existing}
        new = [tweepy.StreamRule(rule, RULE_TAG) for rule in wanted if rule not in present]
        return list(self.rules.add_rules(new).get("errors", [])) if new else []

    def _list_rules(self) -> Iterator[dict[str, str]]:
        page = self.rules.get_rules()
        yield from page.get("data", [])
        while token := page.get("meta", {}).get("next_token"):
            page = self.rules.get_rules(pagination_token=token)
            yield from page.get("data", [])


def _describe(error: dict[str, Any]) -> str:
    parts = [error.get("title"), error.get("value"), error.get("detail"), *error.get("details", [])]
    return ": ".join(str(part) for part in parts if part)


class _Client(tweepy.StreamingClient):
    """Ends with its first connection. tweepy's own retries never give up and cannot be stopped."""

    deliver: Callable[[Delivery], bool]

    def __init__(self, url: str, token: str) -> None:
        super().__init__(token, return_type=dict)
        self.transport = XTransport(url)
        self.session.mount(TWEEPY_URL, self.transport)
        self.closed = False
        self.failure: Exception = SourceError("X closed the stream.", AFTER_NETWORK_ERROR)

    def close(self) -> None:
        self.closed = True
        self.disconnect()
        self.transport.interrupt()

    def on_connect(self) -> None:
        self._pass_on(Delivery())

    def on_keep_alive(self) -> None:
        self._pass_on(Delivery())

    def on_data(self, raw_data: bytes) -> None:
        billed = 1
        try:
            payload = json.loads(raw_data)
            billed = count_billed(payload)
            if "data" not in payload and "errors" in payload:
                reason = "; ".join(map(_describe, payload["errors"]))
                self.failure = SourceError(f"X closed the stream. {reason}", AFTER_NETWORK_ERROR)
            posts = read_x_payload(payload)
        except (AttributeError, TypeError, ValueError) as error:
            log.warning("Skipped an unreadable message from X: %s", error)
            posts = []
        self._pass_on(Delivery(posts, billed))

    def on_closed(self, response: object) -> None:
        self.disconnect()

    def on_connection_error(self) -> None:
        self.on_exception(SourceError("X's stream broke or went silent.", AFTER_NETWORK_ERROR))

    def on_exception(self, exception: Exception) -> None:
        self.failure = exception
        self.disconnect()

    def _pass_on(self, delivery: Delivery) -> None:
        if not self.deliver(delivery) or self.closed:
            self.close()
