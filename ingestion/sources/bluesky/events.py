"""Reading Jetstream's events, in either version of its protocol."""

from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

import msgspec

from ingestion.sources.bluesky.posts import Record, read_record
from ingestion.sources.deliveries import AccountChange, Delivery, Removal, Repost, Standing
from ingestion.text.dates import parse_instant

POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"
KINDS = frozenset({"commit", "account", "identity", "sync"})
GONE = ("deleted", "takendown")
# These say that its server is in trouble, and nothing about the account.
SERVER_TROUBLE = ("desynchronized", "throttled")
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
MICROSECOND = timedelta(microseconds=1)


class Commit(msgspec.Struct):
    operation: str
    collection: str
    rkey: str
    record: Any = None


class Account(msgspec.Struct):
    active: bool
    status: str | None = None


class Event(msgspec.Struct):
    did: str
    account: Account | None = None
    # Version 1
    time_us: Annotated[int, msgspec.Meta(gt=0, lt=10**16)] | None = None
    kind: str = ""
    commit: Commit | None = None
    # Version 2, where the event is itself the commit
    time: str = ""
    type: str = msgspec.field(default="", name="$type")


class Subject(msgspec.Struct):
    uri: str


class RepostRecord(msgspec.Struct):
    subject: Subject


def is_jetstream_event(payload: dict[str, Any]) -> bool:
    return "time_us" in payload or payload.get("$type") == "message"


def read_jetstream_event(message: dict[str, Any]) -> Delivery:
    """Raises ValueError if it is malformed, or of an unknown kind."""
    payload = message.get("payload", message)
    event = msgspec.convert(payload, Event, strict=False)
    kind = event.kind or event.type.rpartition("#")[2]
    if kind not in KINDS:
        raise ValueError(f"an unknown kind of event, {kind[:40]!r}")
    # Jetstream's own time, because an author may put any date on a post.
    at = EPOCH + event.time_us * MICROSECOND if event.time_us else parse_instant(event.time)
    if kind == "commit":
        return _read_commit(event.commit or msgspec.convert(payload, Commit), event.did, at)
    if (account := event.account) and account.status not in SERVER_TROUBLE:
        inactive = Standing.DELETED if account.status in GONE else Standing.HIDDEN
        standing = Standing.ACTIVE if account.active else inactive
        return Delivery(accounts=[AccountChange("bluesky", event.did, standing, at)], at=at)
    return Delivery(at=at)


def _read_commit(commit: Commit, did: str, at: datetime) -> Delivery:
    uri = f"at://{did}/{commit.collection}/{commit.rkey}"
    if commit.collection not in (POST, REPOST):
        return Delivery(at=at)
    if commit.operation == "delete":
        return Delivery(removals=[Removal("bluesky", uri)], at=at)
    if commit.collection == REPOST:
        original = msgspec.convert(commit.record, RepostRecord).subject.uri
        return Delivery(reposts=[Repost("bluesky", uri, at, did, original)], at=at)
    post = read_record(msgspec.convert(commit.record, Record), uri, did, at)
    if commit.operation == "update":
        return Delivery(edits=[post], at=at)
    return Delivery([post], at=at)
