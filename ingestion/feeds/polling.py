"""The step that polls feeds."""

from datetime import datetime, timedelta
from urllib.parse import urlsplit

from ingestion.articles.storing import store_articles
from ingestion.base.http import FetchError, Request, each_at_once
from ingestion.base.leases import Lease, claim
from ingestion.feeds.addresses import with_login_of
from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.reading import Reading, StatusError, read_feed
from ingestion.models import Feed
from ingestion.text.plain import storable
from ingestion.timing import POLL_INTERVAL

BATCH = 100
FEED_SECONDS = 30
LONGEST_BACKOFF = timedelta(hours=1)
# Some servers answer "not modified" for ever.
DOWNLOAD_ANYWAY_AFTER = timedelta(hours=1)

type Changes = dict[str, object]


class StopPollingError(Exception):
    pass


def poll_due_feeds(now: datetime) -> int:
    """Poll one batch. Returns how many were taken."""
    active = Feed.objects.filter(is_active=True).select_related("outlet").order_by("poll_at")
    leases = claim(active, "poll_at", now, BATCH, aside_for=LONGEST_BACKOFF)
    # A thread for each, so that none waits behind a hanging feed. The client spaces them by host.
    for lease, outcome in each_at_once(lambda lease: _read(lease.row, now), leases, BATCH):
        with lease.isolated() as feed:
            try:
                changes = _accept(feed, outcome.result(), now)
                _record(lease, now, POLL_INTERVAL, failures=0, last_error="", **changes)
            except (FetchError, NotAFeedError, StopPollingError) as error:
                _record(
                    lease,
                    now,
                    _wait_after_failure(feed, error),
                    failures=feed.failures + 1,
                    last_error=storable(str(error)),
                    is_active=not isinstance(error, StopPollingError),
                )
    return len(leases)


def _read(feed: Feed, now: datetime) -> Reading:
    # A move that turns out to be a mistake must not strand the feed.
    is_elsewhere = bool(feed.moved_to) and not feed.failures
    url = with_login_of(feed.url, feed.moved_to) if is_elsewhere else feed.url
    # A real feed that shows a web page today is broken, and that page's feed is another one.
    may_be_a_page = not is_elsewhere and (feed.is_home_page or not feed.downloaded_at)
    # Only a whole answer can show that the feed is back where it was.
    is_back = bool(feed.moved_to) and not is_elsewhere
    headers = {} if may_be_a_page or is_back else _conditions(feed, now)
    request = Request(url, feed.trusted_host, headers, FEED_SECONDS)
    try:
        return read_feed(request, now, discover=may_be_a_page)
    except StatusError as error:
        if error.status == 410 and not (is_elsewhere and feed.is_home_page):
            message = "The site says this feed is gone for good (410), so polling has stopped."
            raise StopPollingError(message) from None
        raise


def _conditions(feed: Feed, now: datetime) -> dict[str, str]:
    if not feed.downloaded_at or now - feed.downloaded_at >= DOWNLOAD_ANYWAY_AFTER:
        return {}
    validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
    return {name: value for name, value in validators.items() if value and value.isascii()}


def _accept(feed: Feed, reading: Reading, now: datetime) -> Changes:
    if reading.feed is None:
        return {}
    others = Feed.objects.filter(is_active=True).exclude(pk=feed.pk)
    if reading.discovered_at and others.at_any([reading.discovered_at]):
        raise StopPollingError(
            f"This page's feed, {reading.discovered_at}, is already polled under another entry."
        )
    store_articles(reading.feed.articles, now, feed=feed, fetch_pages=True)
    reply = reading.reply
    still_moved = "" if feed.failures else feed.moved_to
    # A login in the address belongs to that address, so such a feed is always asked for there.
    has_moved = reply.moved_permanently and not urlsplit(feed.url).username
    return {
        "title": reading.feed.title,
        "moved_to": reading.discovered_at or (reply.url if has_moved else still_moved),
        "is_home_page": feed.is_home_page or bool(reading.discovered_at),
        "downloaded_at": now,
        "etag": storable(reply.headers.get("ETag", "")),
        "last_modified": storable(reply.headers.get("Last-Modified", "")),
    }


def _record(lease: Lease[Feed], now: datetime, wait: timedelta, **changes: object) -> None:
    if lease.finish(now + wait):  # otherwise it was edited meanwhile, and this is out of date
        Feed.objects.filter(pk=lease.row.pk).update(polled_at=now, **changes)


def _wait_after_failure(feed: Feed, error: Exception) -> timedelta:
    backoff: timedelta = min(POLL_INTERVAL * 2 ** min(feed.failures, 10), LONGEST_BACKOFF)
    return max(backoff, error.retry_after) if isinstance(error, StatusError) else backoff
