"""Reading RSS, Atom and RDF."""

import calendar
import io
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any
from urllib.parse import urljoin

import feedparser

from ingestion.articles.incoming import IncomingArticle
from ingestion.text.dates import parse_instant
from ingestion.text.plain import html_to_text, one_line, shorten

UNTITLED_HEADLINE_LENGTH = 120
OLD_IN_ANY_ZONE = timedelta(days=2)


class NotAFeedError(Exception):
    pass


@dataclass(frozen=True)
class ParsedFeed:
    title: str
    articles: list[IncomingArticle]


def parse_feed(content: bytes, url: str, now: datetime, content_type: str = "") -> ParsedFeed:
    """The feed's articles. An item with no web link or no text is not one."""
    parsed = feedparser.parse(
        io.BytesIO(content),  # given bytes, feedparser would open them as a file name
        response_headers={"content-type": content_type},
        # Only text is kept, so the time spent on tidying HTML would be wasted.
        sanitize_html=False,
        resolve_relative_uris=False,
    )
    if not parsed.get("version"):
        raise NotAFeedError("This is not an RSS or Atom feed. Use the feed's own address.")
    articles = []
    for entry in parsed.entries:
        with suppress(ValueError):
            articles.append(_article(entry, url, now))
    if parsed.entries and not articles:
        raise NotAFeedError("No item in this feed has both some text and a web link.")
    return ParsedFeed(shorten(_text(parsed.feed, "title"), 200), articles)


def _article(entry: Any, feed_url: str, now: datetime) -> IncomingArticle:
    link = entry.get("link", "").strip()
    # feedparser offers a GUID as the link, and one such as "4711" is not a relative address.
    is_relative = link and not (entry.get("guidislink") and link == entry.get("id"))
    summary = _text(entry, "summary")
    categories = entry.get("tags") or [{}]
    return IncomingArticle(
        url=urljoin(feed_url, link) if is_relative else link,
        headline=_text(entry, "title") or shorten(summary, UNTITLED_HEADLINE_LENGTH),
        summary=summary,
        section=categories[0].get("term") or "",
        guid=entry.get("id", ""),
        published_at=_published_at(dict(entry), now),
    )


def _text(element: Any, name: str) -> str:
    is_plain = element.get(f"{name}_detail", {}).get("type") == "text/plain"
    return (one_line if is_plain else html_to_text)(element.get(name, ""))


def _published_at(entry: dict[str, Any], now: datetime) -> datetime | None:
    field = "published" if entry.get("published") else "updated"
    with suppress(ValueError):
        return parse_instant(entry.get(field, ""))
    # feedparser takes a zone that it does not know for UTC, and so may be hours out. That is no
    # good for today's news, but is enough to keep a feed's old items from passing as new.
    if rough := entry.get(f"{field}_parsed"):
        moment = datetime.fromtimestamp(max(calendar.timegm(rough), 0), UTC)
        return moment if now - moment > OLD_IN_ANY_ZONE else None
    return None
