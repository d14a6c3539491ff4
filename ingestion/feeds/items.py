"""What a feed says, whatever its format: plain text, with links as they were written."""

from dataclasses import dataclass
from datetime import datetime


class NotAFeedError(Exception):
    """The message is fit to show to staff."""


class UnknownFormatError(NotAFeedError):
    """Not even a broken feed, so it may be a page that leads to one."""

    def __init__(self) -> None:
        super().__init__("This is not an RSS, Atom or JSON feed.")


@dataclass(frozen=True)
class Item:
    link: str
    title: str
    summary: str
    section: str
    guid: str
    published_at: datetime | None
    language: str


@dataclass(frozen=True)
class Channel:
    title: str
    site_url: str
    language: str
    items: list[Item]
    is_broken_off: bool = False
