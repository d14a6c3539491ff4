"""What a network has to provide."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import ClassVar, Protocol

from ingestion.sources.deliveries import Delivery, Profile

type Deliver = Callable[[Delivery], None]
# Best first, each with the percentage of its posts that is wanted.
type Phrases = Mapping[str, int]


@dataclass(frozen=True)
class Backoff:
    first_seconds: float
    longest_seconds: float
    step_seconds: float = 0  # added at each failure; without it, the wait doubles

    def seconds(self, earlier_failures: int) -> float:
        wait = self.first_seconds * 2.0 ** min(earlier_failures, 30)
        return min(wait + self.step_seconds * earlier_failures, self.longest_seconds)


class SourceError(Exception):
    """A failure, in words fit for staff. Without a back-off, trying again cannot help."""

    def __init__(self, message: str, backoff: Backoff | None) -> None:
        super().__init__(message)
        self.backoff = backoff


class BudgetSpentError(Exception):
    """There is not enough for now."""


class Purpose(Enum):
    STREAM = auto()
    SEARCH = auto()
    HEAD_START = auto()
    UPKEEP = auto()


class Meter(Protocol):
    """A paid network's budget, in posts. They are paid for before they are asked for."""

    def take(self, purpose: Purpose, least: int, most: int) -> int:
        """Up to `most`. Raises BudgetSpentError if there are not `least`."""

    def settle(self, taken: int, used: int) -> None: ...


@dataclass(frozen=True)
class Setup:
    url: str
    token: str
    meter: Meter
    cursor: str = ""
    heard_until: datetime | None = None
    profiles_url: str = ""
    search_only: bool = False


class Connector(ABC):
    """One connection to a network. `listen` has a thread to itself; the rest run on another."""

    # A paid network sends only what `follow` asks for. A free one sends all, and we choose.
    is_paid: ClassVar[bool] = False
    takes_token: ClassVar[bool] = False
    needs_token: ClassVar[bool] = False
    needs_url: ClassVar[bool] = False
    # Where people can read a hashtag's conversation, with {tag} and perhaps {server}.
    tag_page: ClassVar[str] = ""
    # How long `follow` must rest between calls to stay inside the network's rate limit.
    follow_seconds: ClassVar[float] = 0
    # A connection that carries no post for this long is broken, whatever else it carries.
    longest_lull_seconds: ClassVar[float] = float("inf")
    # How many ids one call of `recheck` or `profiles` takes, or 0 if there is no such call.
    most_rechecked: ClassVar[int] = 0
    most_profiles: ClassVar[int] = 0
    can_search: ClassVar[bool] = False

    # Set where posts are asked about by their aliases: what this source's aliases start with.
    alias_prefix = ""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.closed = threading.Event()

    @abstractmethod
    def listen(self, deliver: Deliver) -> None:
        """Deliver until `close` is called, or else raise SourceError or BudgetSpentError."""

    def close(self) -> None:
        """Make `listen` return promptly."""
        self.closed.set()

    def follow(self, phrases: Phrases) -> list[str]:
        """Make these the phrases to listen for. Returns the network's complaints."""
        return []

    def search(
        self, phrases: Phrases, start: datetime, end: datetime | None, purpose: Purpose
    ) -> Iterator[Delivery]:
        """The posts of that period. Raises BudgetSpentError if that leaves some unread."""
        raise NotImplementedError

    def recheck(self, keys: Sequence[str]) -> tuple[Delivery, Sequence[str]]:
        """What has become of these posts, and which need not be asked about for now."""
        raise NotImplementedError

    def profiles(self, accounts: Sequence[str], *, by_handle: bool) -> list[Profile]:
        """Those of the accounts that exist."""
        raise NotImplementedError
