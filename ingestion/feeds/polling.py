"""The step that polls feeds."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from ingestion.articles.storing import store_articles
from ingestion.base.http import FetchError, Reply, Request, fetch_each
from ingestion.base.leases import Lease, claim
from ingestion.feeds.parsing import NotAFeedError, parse_feed
from ingestion.models import Feed
from ingestion.text.dates import parse_instant
from ingestion.text.plain import storable
from ingestion.timing import POLL_INTERVAL

BATCH = 100
AT_ONCE = 25
LONGEST_BACKOFF = timedelta(hours=1)
LONGEST_RETRY_AFTER = timedelta(days=1)
# Some servers answer "not modified" for ever.
DOWNLOAD_ANYWAY_AFTER = timedelta(hours=1)

Changes = dict[str, object]


def poll_due_feeds(now: datetime, on_news: Callable[[], object] = lambda: None) -> int:
    """Poll one batch, calling `on_news` as each feed brings any. Returns how many were taken."""
    active = Feed.objects.filter(is_active=True).select_related("outlet").order_by("poll_at")
    leases = claim(active, "poll_at", now, BATCH)
    requests = ((lease, _request(lease.row, now)) for lease in leases)
    for lease, outcome in fetch_each(requests, AT_ONCE):
        with lease.isolated() as feed:
            try:
                changes = _accept(feed, outcome, now, on_news)
                _record(lease, now, POLL_INTERVAL, failures=0, last_error="", **changes)
            except (FetchError, NotAFeedError) as error:
                _record(
                    lease,
                    now,
                    _wait_after_failure(feed, outcome, now),
                    failures=feed.failures + 1,
                    last_error=storable(str(error)),
                )
    return len(leases)


def _request(feed: Feed, now: datetime) -> Request:
    headers = {}
    if feed.downloaded_at and now - feed.downloaded_at < DOWNLOAD_ANYWAY_AFTER:
        validators = {"If-None-Match": feed.etag, "If-Modified-Since": feed.last_modified}
        headers = {name: value for name, value in validators.items() if value and value.isascii()}
    # A move that turns out to be a mistake must not strand the feed.
    url = feed.moved_to if feed.moved_to and not feed.failures else feed.url
    return Request(url, feed.trusted_host, headers)


def _accept(
    feed: Feed, outcome: Reply | FetchError, now: datetime, on_news: Callable[[], object]
) -> Changes:
    if isinstance(outcome, FetchError):
        raise outcome
    if outcome.status == 304:
        return {}
    if outcome.status == 410:
        Feed.objects.filter(pk=feed.pk, url=feed.url).update(is_active=False)
        raise FetchError("The site says this feed is gone for good (410), so polling has stopped.")
    if outcome.status != 200:
        raise FetchError(f"The site answered {outcome.status}.")

    parsed = parse_feed(outcome.body, outcome.url, now, outcome.headers.get("Content-Type", ""))
    stored = store_articles(parsed.articles, now, feed=feed, fetch_pages=True)
    if stored.new or stored.updated:
        on_news()
    still_moved = "" if feed.failures else feed.moved_to
    # A login in the address belongs to that address, so such a feed is always asked for there.
    has_moved = outcome.moved_permanently and not urlsplit(feed.url).username
    return {
        "title": parsed.title,
        "moved_to": outcome.url if has_moved else still_moved,
        "downloaded_at": now,
        "etag": storable(outcome.headers.get("ETag", "")),
        "last_modified": storable(outcome.headers.get("Last-Modified", "")),
    }


def _record(lease: Lease[Feed], now: datetime, wait: timedelta, **changes: object) -> None:
    if lease.finish(now + wait):  # otherwise it was edited meanwhile, and this is out of date
        Feed.objects.filter(pk=lease.row.pk).update(polled_at=now, **changes)


def _wait_after_failure(feed: Feed, outcome: Reply | FetchError, now: datetime) -> timedelta:
    backoff: timedelta = min(POLL_INTERVAL * 2 ** min(feed.failures, 10), LONGEST_BACKOFF)
    asked = outcome.headers.get("Retry-After", "") if isinstance(outcome, Reply) else ""
    with suppress(ValueError, OverflowError):
        wait = timedelta(seconds=int(asked)) if asked.isdigit() else parse_instant(asked) - now
        return max(backoff, min(wait, LONGEST_RETRY_AFTER))
    return backoff
