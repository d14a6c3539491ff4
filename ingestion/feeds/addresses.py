"""Feeds' addresses as people type them, and the logins that they may hold."""

import re
from urllib.parse import urlsplit

from ingestion.text.urls import is_web_url

# What browsers and old lists put in front of a feed's address.
FEED_SCHEME = re.compile(r"^feed:(?://|(?=https?:))", re.IGNORECASE)
# A name with a dot or a port. One that ends like a file is a file.
BARE_ADDRESS = re.compile(
    r"(?:[\w-]+(?:\.[\w-]+)+(?<!\.opml)(?<!\.xml)(?::\d+)?|[\w-]+:\d+)(?:[/?#]|$)", re.IGNORECASE
)


def full_addresses(typed: str) -> list[str]:
    """What it may stand for, likeliest first. Nothing if it is not a web address."""
    typed = FEED_SCHEME.sub("", typed.strip())
    meant = [f"https://{typed}", f"http://{typed}"] if BARE_ADDRESS.match(typed) else [typed]
    return [url for url in meant if is_web_url(url)]


def without_login(url: str) -> str:
    login, at, _ = urlsplit(url).netloc.rpartition("@")
    return url.replace(login + at, "", 1)


def with_login_of(typed: str, found: str) -> str:
    """The found address, with the typed one's login if both are on the same server."""
    here, there = urlsplit(without_login(typed)), urlsplit(found)
    if (here.scheme, here.netloc.lower()) != (there.scheme, there.netloc.lower()):
        return found
    return there._replace(netloc=urlsplit(typed).netloc).geturl()
