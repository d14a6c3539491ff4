"""OPML, the format in which feed readers exchange lists of feeds."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from lxml import etree

from ingestion.base.http import MOST_BYTES
from ingestion.feeds.encodings import as_utf8
from ingestion.feeds.entities import without_entities
from ingestion.text.plain import one_line

MOST_FEEDS = 2000

# Published lists have bare ampersands, quotes and even markup inside attributes. XML and HTML
# parsers, however lenient, then lose the address that follows, so attributes are picked out.
OPML_TAG = re.compile(rb"<opml\b", re.IGNORECASE)
COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
OUTLINE = re.compile(r"<outline\b", re.IGNORECASE)
ATTRIBUTE = re.compile(r"""(?<![\w:])([\w:]+)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
NOT_IN_XML = re.compile("[\ufffe\uffff]")

# For what OPML has no word for.
PREFIX = "intheknow"
NAMESPACE = "urn:intheknow:opml"


class BadListError(Exception):
    """The message is fit to show to staff."""


@dataclass(frozen=True)
class ListedFeed:
    url: str
    title: str = ""
    site_url: str = ""
    outlet: str = ""
    is_rival: bool = False
    is_active: bool = True
    # Set if no administrator typed the address, so that exporting it does not make it trusted.
    listed_by: str = ""


def is_opml(content: bytes) -> bool:
    return bool(OPML_TAG.search(as_utf8(content[:4096], {})))


def read_opml(content: bytes) -> list[ListedFeed]:
    """Every feed in the list, in whatever folder."""
    if len(content) > MOST_BYTES:
        raise BadListError(f"The list is larger than {MOST_BYTES // 1_000_000} MB.")
    if not is_opml(content):
        raise BadListError("This is not an OPML list of feeds.")
    text = COMMENT.sub("", as_utf8(content, {}).decode(errors="replace"))
    feeds = []
    for outline in OUTLINE.split(text)[1:]:
        if (attributes := _attributes(outline)).get("xmlurl"):
            feeds.append(_listed_feed(attributes))
        if len(feeds) > MOST_FEEDS:
            raise BadListError(f"The list has more than {MOST_FEEDS:,} feeds.")
    if not feeds:
        raise BadListError("The list has no feeds: no outline in it has an xmlUrl.")
    return feeds


def write_opml(feeds: Iterable[ListedFeed]) -> str:
    """With a folder of our feeds and one of rivals', which is how other readers show them."""
    opml = etree.Element("opml", version="2.0", nsmap={PREFIX: NAMESPACE})
    etree.SubElement(etree.SubElement(opml, "head"), "title").text = "In The Know feeds"
    body = etree.SubElement(opml, "body")
    ours, rivals = (etree.SubElement(body, "outline", text=name) for name in ("Ours", "Rivals"))
    for feed in feeds:
        attributes = {
            "type": "rss",
            "text": feed.title,
            "xmlUrl": feed.url,
            "htmlUrl": feed.site_url,
            f"{{{NAMESPACE}}}outlet": feed.outlet,
            f"{{{NAMESPACE}}}side": "rival" if feed.is_rival else "ours",
            f"{{{NAMESPACE}}}stopped": "" if feed.is_active else "true",
            f"{{{NAMESPACE}}}listedBy": feed.listed_by,
        }
        written = {
            name: NOT_IN_XML.sub("", one_line(value)) for name, value in attributes.items() if value
        }
        etree.SubElement(rivals if feed.is_rival else ours, "outline", written)
    # In ASCII, so that it is the same file whatever the terminal's encoding.
    document: bytes = etree.tostring(opml, pretty_print=True)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{document.decode()}'


def _attributes(outline: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, double_quoted, single_quoted in ATTRIBUTE.findall(outline):
        found.setdefault(name.lower(), one_line(without_entities(double_quoted or single_quoted)))
    return found


def _listed_feed(attributes: dict[str, str]) -> ListedFeed:
    return ListedFeed(
        url=attributes["xmlurl"],
        title=attributes.get("text") or attributes.get("title", ""),
        site_url=attributes.get("htmlurl", ""),
        outlet=attributes.get(f"{PREFIX}:outlet", ""),
        is_rival=attributes.get(f"{PREFIX}:side") == "rival",
        is_active=attributes.get(f"{PREFIX}:stopped") != "true",
        listed_by=attributes.get(f"{PREFIX}:listedby", ""),
    )
