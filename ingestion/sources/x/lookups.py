"""X's recent search and its look-ups, through tweepy. Each call is paid for before it is made."""

import random
import re
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from typing import Any

import msgspec
import tweepy
from requests import RequestException

from ingestion.sources.base import Phrases, Purpose, Setup, SourceError
from ingestion.sources.deliveries import Delivery, Profile, Removal
from ingestion.sources.x.posts import FIELDS, User, count_billed, describe_error, read_x_payload
from ingestion.sources.x.rules import ALL, LONGEST_QUERY, Rule, clauses_for, pack
from ingestion.sources.x.transport import AFTER_HTTP_ERROR, TWEEPY_URL, BadRequestError, XTransport

SMALLEST_PAGE, LARGEST_PAGE = 10, 100
SEARCH_SECONDS = 2.5  # X allows 450 searches in 15 minutes
NO_RETWEETS = " -is:retweet"  # so that no original has to be fetched, and a page's cost is known
MOST_REFUSALS = 15  # in one search: enough to find two phrases at fault
POSTS_PER_USER = 2  # X charges twice as much for a user
# Deleted, or its author is protected or suspended.
GONE = ("resource-not-found", "not-authorized-for-resource")
POST_OR_USER_ID = re.compile(r"[0-9]{1,19}")
HANDLE = re.compile(r"[A-Za-z0-9_]{1,15}")


class XLookups:
    def __init__(self, setup: Setup, closed: threading.Event) -> None:
        self.client = tweepy.Client(setup.token, return_type=dict)
        self.client.session.mount(TWEEPY_URL, XTransport(setup.url))
        self.meter = setup.meter
        self.closed = closed
        self.search_after = 0.0
        self.refused: set[str] = set()  # clauses

    def search(
        self, phrases: Phrases, start: datetime, end: datetime | None, purpose: Purpose
    ) -> Iterator[Delivery]:
        """Every query gets a small page before any gets a second."""
        pages: deque[tuple[Rule, str | None]] = deque(
            (rule, None) for rule in self._queries(phrases, purpose)
        )
        refusals = 0
        while pages and not self.closed.wait(self.search_after - time.monotonic()):
            rule, token = pages.popleft()
            try:
                page = self._search_page(rule, token, start, end, purpose)
            except BadRequestError:
                if (refusals := refusals + 1) > MOST_REFUSALS:
                    raise
                pages.extendleft((half, None) for half in self._halves(rule))
                continue
            yield from map(_read_post, page.get("data", []))
            if purpose is Purpose.HEAD_START:
                return
            if (token := page.get("meta", {}).get("next_token")) and rule.percent == ALL:
                pages.append((rule, token))

    def _queries(self, phrases: Phrases, purpose: Purpose) -> list[Rule]:
        clauses = {
            one: part for one, part in clauses_for(phrases).items() if one not in self.refused
        }
        rules = pack(clauses, LONGEST_QUERY - len(NO_RETWEETS))
        if purpose is Purpose.HEAD_START:
            return rules
        random.shuffle(rules)  # so that a small budget does not always go to the same few
        # Search cannot sample, so a sampled phrase gets one small page, that share of the time.
        return [rule for rule in rules if random.randrange(ALL) < rule.percent]

    def _halves(self, refused: Rule) -> list[Rule]:
        """X does not say which phrase it objects to."""
        if (middle := len(refused.clauses) // 2) == 0:
            self.refused.update(refused.clauses)
            return []
        parts = (refused.clauses[middle:], refused.clauses[:middle])
        return [Rule(clauses, refused.percent) for clauses in parts]

    def _search_page(
        self, rule: Rule, token: str | None, start: datetime, end: datetime | None, purpose: Purpose
    ) -> dict[str, Any]:
        size = self.meter.take(purpose, SMALLEST_PAGE, LARGEST_PAGE if token else SMALLEST_PAGE)
        self.search_after = time.monotonic() + SEARCH_SECONDS
        page = self._paid_for(
            size,
            self.client.search_recent_tweets,
            query=f"{Rule(rule.clauses)}{NO_RETWEETS}",
            start_time=start,
            end_time=end,
            max_results=size,
            next_token=token,
            tweet_fields=FIELDS,
        )
        if "errors" in page and "data" not in page:
            reason = "; ".join(map(describe_error, page["errors"]))
            raise SourceError(f"X could not search. {reason}", AFTER_HTTP_ERROR)
        return page

    def recheck(self, keys: Sequence[str]) -> tuple[Delivery, Sequence[str]]:
        # One malformed id, as an import may have, would fail the whole request.
        if not (ids := list(filter(POST_OR_USER_ID.fullmatch, keys))):
            return Delivery(), []
        taken = self.meter.take(Purpose.UPKEEP, len(ids), len(ids))
        page = self._paid_for(taken, self.client.get_tweets, ids=ids, tweet_fields=FIELDS)
        gone = [
            Removal("x", str(error.get("resource_id") or error.get("value")))
            for error in page.get("errors", [])
            if str(error.get("type")).endswith(GONE)
        ]
        found = Delivery.joining(map(_read_post, page.get("data", [])))
        public = [post.external_id for post in found.posts]
        return Delivery(removals=[*gone, *found.removals]), public

    def profiles(self, accounts: Sequence[str], *, by_handle: bool) -> list[Profile]:
        names = list(filter((HANDLE if by_handle else POST_OR_USER_ID).fullmatch, accounts))
        if not names:
            return []
        cost = len(names) * POSTS_PER_USER
        taken = self.meter.take(Purpose.UPKEEP, cost, cost)
        query = {"usernames" if by_handle else "ids": names}
        page = self._paid_for(taken, self.client.get_users, POSTS_PER_USER, **query)
        users = msgspec.convert(page.get("data", []), list[User])
        return [Profile(str(user.id), user.username) for user in users]

    def _paid_for(
        self, taken: int, call: Callable[..., Any], cost_each: int = 1, **query: object
    ) -> dict[str, Any]:
        used = taken  # unless X's answer shows otherwise
        try:
            page: dict[str, Any] = call(**query)
            used = count_billed(page) * cost_each
        except SourceError as error:
            used = taken if error.__cause__ else 0  # a lost answer may have been billed
            raise
        except (RequestException, AttributeError, TypeError) as error:
            raise SourceError(f"X's answer was unreadable: {error}", AFTER_HTTP_ERROR) from error
        finally:
            self.meter.settle(taken, used)
        return page


def _read_post(post: Any) -> Delivery:
    try:
        return read_x_payload({"data": post})
    except ValueError:
        return Delivery(is_unreadable=True)
