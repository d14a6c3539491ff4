"""Fetching what is at an address and reading it as a feed, or as a page that leads to one."""

import threading
import time
from dataclasses import dataclass, replace
from datetime import datetime

from ingestion.base.http import FetchError, Reply, Request, fetch
from ingestion.feeds.addresses import with_login_of, without_login
from ingestion.feeds.discovery import announced_feeds, usual_feeds
from ingestion.feeds.items import NotAFeedError, UnknownFormatError
from ingestion.feeds.opml import is_opml
from ingestion.feeds.parsing import ParsedFeed, parse_feed

# Many threads that parse at once would starve those that are still downloading.
_parsing = threading.Lock()


class StatusError(FetchError):
    def __init__(self, reply: Reply, now: datetime) -> None:
        super().__init__(f"The site answered {reply.status}.")
        self.status = reply.status
        self.retry_after = reply.retry_after(now)


class IsAListError(NotAFeedError):
    def __init__(self, url: str, content: bytes) -> None:
        super().__init__("This is an OPML list of feeds, not a feed. Import it as a list.")
        self.url = url  # as it was asked for: a redirect must not change which host is trusted
        self.content = content


@dataclass(frozen=True)
class Reading:
    reply: Reply
    feed: ParsedFeed | None  # None if it has not changed
    discovered_at: str = ""  # the feed's own address, if a page led to it


def read_feed(request: Request, now: datetime, *, discover: bool) -> Reading:
    """Raises FetchError if no usable answer came, and NotAFeedError if it held no feed."""
    reply = fetch(request)
    try:
        return _read(reply, now)
    except UnknownFormatError:
        if is_opml(reply.body):
            raise IsAListError(request.url, reply.body) from None
        if not discover:
            raise
    return _discover(request, reply, now)


def _read(reply: Reply, now: datetime) -> Reading:
    if reply.status == 304:
        return Reading(reply, None)
    if reply.status != 200:
        raise StatusError(reply, now)
    with _parsing:
        feed = parse_feed(reply.body, reply.url, now, reply.headers.get("Content-Type", ""))
    return Reading(reply, feed)


def _discover(request: Request, page: Reply, now: datetime) -> Reading:
    deadline = time.monotonic() + request.seconds
    announced = announced_feeds(page.body, page.url)
    failures = {}
    for url in dict.fromkeys([*announced, *usual_feeds(without_login(request.url))]):
        if (seconds := round(deadline - time.monotonic())) <= 0:
            raise FetchError("This is a web page, and the search for its feed ran out of time.")
        try:
            # The page chose this address, so it has no more trust than the page had.
            attempt = Request(
                with_login_of(request.url, url), request.trusted_host, seconds=seconds
            )
            reading = _read(fetch(attempt), now)
        except (FetchError, NotAFeedError) as error:
            status = error.status if isinstance(error, StatusError) else 0
            # Slow down when asked, and never settle for a lesser feed because of a passing fault.
            if status == 429 or (status >= 500 and url in announced):
                raise
            failures[url] = error
        else:
            reply = reading.reply
            return replace(reading, discovered_at=reply.url if reply.moved_permanently else url)
    if announced:
        first = announced[0]
        raise NotAFeedError(f"This page's feed, {first}, could not be read. {failures[first]}")
    raise NotAFeedError(
        "No feed was found: this is not an RSS, Atom or JSON feed, it links to none, and there "
        "is none in the usual places. Look on the site for the feed's own address."
    )
