"""What networks tell us, in the one form that storing reads."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import NamedTuple, Self

# A live post may be this old when it arrives: servers pass posts on to one another with delays.
LATEST_ARRIVAL = timedelta(hours=1)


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
    is_sensitive: bool = False
    link_title: str = ""  # of its preview card; read to decide whether to keep it, and not stored
    alias: str = ""  # another id, by which a deletion may name it

    def as_received(self, at: datetime) -> Self:
        """For live streams, where an author's own date may be years off."""
        is_credible = at - LATEST_ARRIVAL <= self.created_at <= at
        return self if is_credible else replace(self, created_at=at)


class Repost(NamedTuple):
    """One that only names its original."""

    network: str
    external_id: str
    created_at: datetime
    author_id: str
    original_id: str


class Removal(NamedTuple):
    network: str
    key: str  # the post's id or alias


class Standing(StrEnum):
    ACTIVE = "active"
    HIDDEN = "hidden"
    DELETED = "deleted"


class AccountChange(NamedTuple):
    network: str
    author_id: str
    standing: Standing
    at: datetime


class Profile(NamedTuple):
    author_id: str
    handle: str
    is_bot: bool = False


class GapCause(StrEnum):
    OUTAGE = "outage"
    BUDGET = "budget"


@dataclass(frozen=True, slots=True)
class Delivery:
    """One message from a network, or one record of a file. A keep-alive has nothing in it."""

    posts: Sequence[IncomingPost] = ()
    reposts: Sequence[Repost] = ()
    edits: Sequence[IncomingPost] = ()
    removals: Sequence[Removal] = ()
    accounts: Sequence[AccountChange] = ()

    at: datetime | None = None  # with this, the source has been heard up to that moment
    cursor: str = ""  # where to resume
    gap: GapCause | None = None  # set if posts were missed between the last moment heard and `at`
    is_unreadable: bool = False
    notice: str = ""  # trouble that staff should see, though collection goes on

    def __len__(self) -> int:
        parts = (self.posts, self.reposts, self.edits, self.removals, self.accounts)
        return sum(map(len, parts))

    @classmethod
    def joining(cls, deliveries: Iterable[Delivery]) -> Self:
        """Their contents as one."""
        parts = list(deliveries)
        return cls(
            [post for part in parts for post in part.posts],
            [repost for part in parts for repost in part.reposts],
            [edit for part in parts for edit in part.edits],
            [removal for part in parts for removal in part.removals],
            [change for part in parts for change in part.accounts],
        )
