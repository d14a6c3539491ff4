"""Where a web page's feed may be."""

import re
from contextlib import suppress
from urllib.parse import urljoin, urlsplit

from lxml import etree

from ingestion.text.urls import is_web_url

# Plain JSON is the old type of JSON Feed, but is more often a site's API, so it is tried last.
PLAIN_JSON = "application/json"
FEED_TYPE = re.compile(r"application/(?:(?:rss|atom|rdf)\+xml|(?:feed\+)?json)|\w+/xml")
COMMENTS_ADDRESS = re.compile(r"[/=_-]comments(?:[/.&_?-]|$)", re.IGNORECASE)
COMMENTS_TITLE = re.compile(r"\bcomments(?: (?:feed|rss|atom|on|for)\b|\W?$)", re.IGNORECASE)
MOST_ANNOUNCED = 4
USUAL_PATHS = ("feed", "rss", "feed.xml", "rss.xml", "atom.xml", "index.xml", "feed.json")


def announced_feeds(page: bytes, page_url: str) -> list[str]:
    """The feeds that the page links to, in its own order. Readers' comments are not articles."""
    head = _Links()
    with suppress(etree.XMLSyntaxError):  # an empty page
        etree.fromstring(page, etree.HTMLParser(target=head))
    found = []
    for link in sorted(head.feeds, key=lambda link: link["type"] == PLAIN_JSON):
        with suppress(ValueError):
            url = urljoin(urljoin(page_url, head.base), link["href"].strip())
            if is_web_url(url) and not _is_for_comments(url, link.get("title", "")):
                found.append(url)
    return list(dict.fromkeys(found))[:MOST_ANNOUNCED]


def usual_feeds(page_url: str) -> list[str]:
    """Only beneath the page, so that a section is never given the whole site's feed."""
    path = urlsplit(page_url).path
    is_folder = "." not in path.rpartition("/")[2]
    folder = urljoin(page_url, path.rstrip("/") + "/") if is_folder else page_url
    return [urljoin(folder, usual) for usual in USUAL_PATHS]


def _is_for_comments(url: str, title: str) -> bool:
    address = urlsplit(url)._replace(scheme="", netloc="").geturl()
    return bool(COMMENTS_ADDRESS.search(address) or COMMENTS_TITLE.search(title))


class _Links:
    def __init__(self) -> None:
        self.base = ""
        self.feeds: list[dict[str, str]] = []

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "base":
            self.base = self.base or attributes.get("href", "")
        elif tag == "link" and attributes.get("href"):
            kind = attributes.get("type", "").partition(";")[0].strip().lower()
            if "alternate" in attributes.get("rel", "").lower().split() and FEED_TYPE.fullmatch(
                kind
            ):
                self.feeds.append({**attributes, "type": kind})

    def close(self) -> None:
        pass
