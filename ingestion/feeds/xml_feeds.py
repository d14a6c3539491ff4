"""Reading RSS, Atom and RDF."""

import calendar
import io
import re
import sys
from datetime import UTC, datetime, timedelta
from typing import Any

import feedparser

from ingestion.feeds.dating import clear_instant
from ingestion.feeds.encodings import as_utf8
from ingestion.feeds.entities import without_entities
from ingestion.feeds.items import Channel, Item, NotAFeedError, UnknownFormatError
from ingestion.text.plain import html_to_text, one_line
from ingestion.text.urls import is_web_url

CHARACTER_REFERENCE = re.compile(rb"&#(?:[xX]([0-9a-fA-F]{4,20})|([0-9]{5,20}));")
CDATA_OR_BARE_AMPERSAND = re.compile(rb"(<!\[CDATA\[.*?(?:\]\]>|\Z))|&(?!#?\w+;)", re.DOTALL)
ROOT_END = re.compile(rb"</(?:\w+:)?(?:rss|feed|rdf)\s*>", re.IGNORECASE)
ROOT_ELEMENT = re.compile(rb"<(?:\w+:)?(html|opml|rss|feed|rdf)[\s>]", re.IGNORECASE)
OLD_IN_ANY_ZONE = timedelta(days=2)


def read_xml_feed(content: bytes, content_type: str, now: datetime) -> Channel:
    # feedparser takes any document for a feed if it so much as declares Atom's namespace.
    if (root := ROOT_ELEMENT.search(content)) and root[1].lower() in (b"html", b"opml"):
        raise UnknownFormatError
    try:
        utf8 = _defused(content, content_type)
        parsed = feedparser.parse(
            io.BytesIO(utf8),  # bytes would be opened as a file name
            # Only text is kept, so the time spent on tidying HTML would be wasted.
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # feedparser means never to raise, but does on some broken XML
        raise NotAFeedError(f"The feed could not be read: {error}") from error
    if not parsed.get("version"):
        raise UnknownFormatError
    return Channel(
        title=_text(parsed.feed, "title"),
        site_url=parsed.feed.get("link", ""),
        language=parsed.feed.get("language", ""),
        items=[_item(entry, now) for entry in parsed.entries],
        is_broken_off=bool(parsed.bozo) and not ROOT_END.search(utf8),
    )


def _defused(content: bytes, content_type: str) -> bytes:
    """The feed in UTF-8, without what would make feedparser fail, misread or fill the memory."""
    utf8 = as_utf8(content, {"content-type": content_type})
    # An entity that the feed declares itself can be expanded a million times.
    utf8 = utf8.replace(b"<!ENTITY", b"<!IGNORED")
    # Left bare, "M&S" is read as "M&S;", and the "&copy=" of a link as a copyright sign.
    utf8 = CDATA_OR_BARE_AMPERSAND.sub(lambda found: found[1] or b"&amp;", utf8)
    return CHARACTER_REFERENCE.sub(_if_a_character, utf8)


def _if_a_character(reference: re.Match[bytes]) -> bytes:
    # Some publishing systems write an emoji as the two halves of its UTF-16 form.
    number = int(reference[1], 16) if reference[1] else int(reference[2])
    return b"" if 0xD800 <= number <= 0xDFFF or number > sys.maxunicode else reference[0]


def _item(entry: Any, now: datetime) -> Item:
    guid = entry.get("id", "")
    link = entry.get("link", "").strip() or (guid if is_web_url(guid) else "")
    # feedparser offers a GUID as the link, and one such as "4711" is not a relative address.
    is_only_a_guid = entry.get("guidislink") and link == guid and not is_web_url(link)
    categories = entry.get("tags") or [{}]
    return Item(
        link="" if is_only_a_guid else link,
        title=_text(entry, "title"),
        summary=_text(entry, "summary"),
        section=categories[0].get("term") or "",
        guid=guid,
        published_at=_published_at(dict(entry), now),
        language=entry.get("language") or entry.get("title_detail", {}).get("language") or "",
    )


def _text(element: Any, name: str) -> str:
    text = element.get(name, "")
    is_plain = element.get(f"{name}_detail", {}).get("type") == "text/plain"
    # In RSS, "plain" is only feedparser's guess, which an entity such as &apos; is enough to cause.
    return one_line(without_entities(text)) if is_plain else html_to_text(text)


def _published_at(entry: dict[str, Any], now: datetime) -> datetime | None:
    field = "published" if entry.get("published") else "updated"
    if instant := clear_instant(entry.get(field, "")):
        return instant
    # feedparser takes a zone that it does not know for UTC, and so may be hours out. That is no
    # good for today's news, but is enough to keep a feed's old items from passing as new.
    if rough := entry.get(f"{field}_parsed"):
        moment = datetime.fromtimestamp(max(calendar.timegm(rough), 0), UTC)
        return moment if now - moment > OLD_IN_ANY_ZONE else None
    return None
