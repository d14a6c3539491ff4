"""Reading a feed of any format."""

import re
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import urljoin

from ingestion.articles.incoming import IncomingArticle
from ingestion.feeds.items import Item, NotAFeedError
from ingestion.feeds.json_feeds import read_json_feed
from ingestion.feeds.xml_feeds import read_xml_feed
from ingestion.text.plain import shorten
from ingestion.text.urls import is_web_url

# Servers label JSON Feeds as anything, so the content decides.
JSON_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
LONGEST_TITLE = 200
UNTITLED_HEADLINE_LENGTH = 120


@dataclass(frozen=True)
class ParsedFeed:
    title: str
    articles: list[IncomingArticle]
    left_out: dict[int, str]  # why, by the item's number
    is_broken_off: bool


def parse_feed(content: bytes, url: str, now: datetime, content_type: str = "") -> ParsedFeed:
    """The feed's articles. An item with no web link or no text is not one."""
    is_json = JSON_OBJECT.match(content)
    channel = read_json_feed(content) if is_json else read_xml_feed(content, content_type, now)
    # A feed in a file has no address, but may name its site.
    base = url or (channel.site_url if is_web_url(channel.site_url) else "")
    articles, left_out = [], {}
    for number, item in enumerate(channel.items, 1):
        try:
            articles.append(_article(item, base, channel.language))
        except ValueError as error:
            left_out[number] = str(error) if item.link else "the item has no link"
    if channel.items and not articles:
        raise NotAFeedError("No item in this feed has both some text and a web link.")
    return ParsedFeed(
        shorten(channel.title, LONGEST_TITLE), articles, left_out, channel.is_broken_off
    )


def _article(item: Item, base: str, feed_language: str) -> IncomingArticle:
    return IncomingArticle(
        url=item.link and urljoin(base, item.link),
        headline=item.title or shorten(item.summary, UNTITLED_HEADLINE_LENGTH),
        summary=item.summary,
        section=item.section,
        guid=item.guid,
        published_at=item.published_at,
        declared_language=item.language or feed_language,
    )
