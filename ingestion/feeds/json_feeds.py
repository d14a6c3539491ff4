"""Reading JSON Feed 1 and 1.1."""

import json
from typing import Any

from ingestion.feeds.dating import clear_instant
from ingestion.feeds.items import Channel, Item, NotAFeedError, UnknownFormatError
from ingestion.text.plain import html_to_text, one_line
from ingestion.text.urls import is_web_url


def read_json_feed(content: bytes) -> Channel:
    try:
        # Unlike msgspec, this lets through raw line breaks and halves of surrogate pairs.
        feed = json.loads(content, strict=False)
    except (ValueError, RecursionError) as error:
        raise NotAFeedError(f"The feed could not be read as JSON: {error}") from error
    if "jsonfeed.org/version/" not in _text(feed, "version"):
        raise UnknownFormatError
    if not isinstance(items := feed.get("items"), list):
        raise NotAFeedError("This JSON Feed has no list of items.")
    return Channel(
        title=_text(feed, "title"),
        site_url=_text(feed, "home_page_url"),
        language=_text(feed, "language"),
        items=[_item(item if isinstance(item, dict) else {}) for item in items],
    )


def _item(item: dict[str, Any]) -> Item:
    guid = _text(item, "id")
    tags = item.get("tags")
    return Item(
        link=_text(item, "url") or (guid if is_web_url(guid) else _text(item, "external_url")),
        title=_text(item, "title"),
        summary=_text(item, "summary")
        or _text(item, "content_text")
        or html_to_text(_text(item, "content_html")),
        section=tags[0] if isinstance(tags, list) and tags and isinstance(tags[0], str) else "",
        guid=guid,
        published_at=clear_instant(_text(item, "date_published") or _text(item, "date_modified")),
        language=_text(item, "language"),
    )


def _text(fields: dict[str, Any], name: str) -> str:
    # A field of the wrong type is passed over, so that it does not cost the item.
    value = fields.get(name)
    return one_line(str(value)) if type(value) in (str, int) else ""
