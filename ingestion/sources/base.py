"""What a network has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import ClassVar


@dataclass(frozen=True, slots=True)
class IncomingPost:
    """A post from any network. Whatever the network does not say is left empty."""

    network: str
    external_id: str
    created_at: datetime
    text: str
    hashtags: Sequence[str] = ()
    links: Sequence[str] = ()
    url: str = ""
    author_id: str = ""
    author_handle: str = ""
    author_weight: float = 1.0
    language: str = ""
    repost_of: str = ""


@dataclass(frozen=True)
class Delivery:
    """One message from a network. A keep-alive is a delivery with nothing in it."""

    posts: Sequence[IncomingPost] = ()
    billed_posts: int = 0


@dataclass(frozen=True)
class Backoff:
    first_seconds: float
    longest_seconds: float

    def seconds(self, earlier_failures: int) -> float:
        return min(self.first_seconds * 2.0 ** min(earlier_failures, 30), self.longest_seconds)


class SourceError(Exception):
    """A failure, in words fit for staff. Without a back-off, trying again cannot help."""

    def __init__(self, message: str, backoff: Backoff | None) -> None:
        super().__init__(message)
        self.backoff = backoff


class Connector(ABC):
    """One connection to a network. `listen` has a thread to itself; the rest run on another."""

    needs_token: ClassVar[bool]
    # How long `follow` must rest between calls to stay inside the network's rate limit.
    follow_seconds: ClassVar[float]

    def __init__(self, url: str, token: str) -> None:
        self.url = url
        self.token = token

    @abstractmethod
    def follow(self, phrases: Sequence[str]) -> list[str]:
        """Make these the phrases that posts must match. Returns the network's complaints."""

    @abstractmethod
    def listen(self, deliver: Callable[[Delivery], bool]) -> None:
        """Deliver until `deliver` returns False or `close` is called; else raise SourceError."""

    @abstractmethod
    def close(self) -> None:
        """Make `listen` return promptly."""
