"""Telling who publishes a feed, from its address and title."""

import re

from ingestion.text.urls import site_name

FEED_SUBDOMAIN = re.compile(r"^(?:feeds?|rss|rssfeeds)\d?\.(?=.*\.)")
TITLE_SEPARATOR = re.compile(r"\s+[-–—|>»·:]+\s+|:\s+")
# These carry the feeds of unrelated publishers under one name.
SHARED_SITES = frozenset(
    """
    feedblitz.com feedburner.com feedpress.me feedproxy.google.com github.com medium.com
    news.google.com reddit.com rss.app youtube.com
    """.split()  # noqa: SIM905
)


def publishers_site(url: str) -> str:
    """The site behind an address: example.com for rss.example.com."""
    return FEED_SUBDOMAIN.sub("", site_name(url))


def publishers_name(site: str, feed_title: str) -> str:
    """The part of the title that spells the site's name. Many titles say only "World news"."""
    spellings = {_letters(name) for name in (site, site.partition(".")[0])}
    parts = TITLE_SEPARATOR.split(feed_title)
    return next((part for part in parts if part and _letters(part) in spellings), site)


def _letters(name: str) -> str:
    return re.sub(r"\W", "", name.lower()).removeprefix("the")
