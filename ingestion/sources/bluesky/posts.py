"""Reading Bluesky's post records, and the views of them that its API gives."""

import re
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import msgspec

from ingestion.sources.deliveries import Delivery, IncomingPost, Profile
from ingestion.text.dates import parse_instant
from ingestion.text.hashtags import find_hashtags
from ingestion.text.urls import find_links

SENSITIVE_LABELS = frozenset({"porn", "sexual", "nudity", "graphic-media", "gore", "!warn"})
HANDLE_OR_DID = re.compile(
    r"did:[a-z]+:[\w.:%-]*[\w.-]|(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z](?:[a-z0-9-]*[a-z0-9])?",
    re.ASCII,
)
UNVERIFIED_HANDLE = "handle.invalid"


class Feature(msgspec.Struct):
    tag: str = ""
    uri: str = ""


class Facet(msgspec.Struct):
    features: list[Feature] = []


class Card(msgspec.Struct):
    uri: str = ""
    title: str = ""


class Embed(msgspec.Struct):
    external: Card | None = None
    media: Embed | None = None  # where a post has a quote as well


class Label(msgspec.Struct):
    val: str = ""


class SelfLabels(msgspec.Struct):
    values: list[Label] = []


class Record(msgspec.Struct, rename="camel"):
    text: str
    created_at: str = ""
    facets: list[Facet] | None = None
    tags: list[str] | None = None
    langs: list[str] | None = None
    embed: Embed | None = None
    labels: SelfLabels | None = None


class Author(msgspec.Struct):
    did: str
    handle: str = ""
    labels: list[Label] = []

    def as_profile(self) -> Profile:
        handle = "" if self.handle == UNVERIFIED_HANDLE else self.handle
        return Profile(self.did, handle, any(label.val == "bot" for label in self.labels))


class PostView(msgspec.Struct, rename="camel"):
    uri: str
    author: Author
    record: Record
    indexed_at: str = ""
    labels: list[Label] = []


def read_record(record: Record, uri: str, author_id: str, at: datetime) -> IncomingPost:
    # Facets carry their own tags and links, so their byte offsets are never needed.
    features = [feature for facet in record.facets or [] for feature in facet.features]
    tags = [feature.tag for feature in features if feature.tag] or find_hashtags(record.text)
    links = [feature.uri for feature in features if feature.uri] or find_links(record.text)
    embed = record.embed or Embed()
    card = (embed.media or embed).external or Card()
    languages = record.langs or [""]
    return IncomingPost(
        network="bluesky",
        external_id=uri,
        created_at=at,
        text=record.text,
        hashtags=[tag for tag in [*tags, *(record.tags or [])] if not tag.startswith("$")],
        links=[*links, card.uri] if card.uri else links,
        link_title=card.title,
        url=f"https://bsky.app/profile/{author_id}/post/{uri.rpartition('/')[2]}",
        author_id=author_id,
        language=next((code for code in languages if code.startswith("en")), languages[0]),
        is_sensitive=_are_sensitive(record.labels.values if record.labels else []),
    )


def is_bluesky_view(payload: dict[str, Any]) -> bool:
    is_post = "record" in payload and "author" in payload
    return is_post or not payload.keys().isdisjoint(("post", "posts", "feed"))


def read_bluesky_view(payload: dict[str, Any]) -> Delivery:
    """A post, a feed item, or a page of either. Raises ValueError if it is malformed."""
    listed = payload.get("posts", payload.get("feed", [payload]))
    items = msgspec.convert(listed, list[dict[str, Any]])
    return Delivery([_read_view(msgspec.convert(one.get("post", one), PostView)) for one in items])


def _read_view(view: PostView) -> IncomingPost:
    posted_at = parse_instant(view.record.created_at or view.indexed_at, UTC)
    if view.indexed_at:  # an author may choose any date, but cannot post in the future
        posted_at = min(posted_at, parse_instant(view.indexed_at, UTC))
    post = read_record(view.record, view.uri, view.author.did, posted_at)
    author = view.author.as_profile()
    return replace(
        post,
        author_handle=author.handle,
        author_weight=0 if author.is_bot else 1,
        is_sensitive=post.is_sensitive or _are_sensitive(view.labels),
    )


def _are_sensitive(labels: list[Label]) -> bool:
    return any(label.val in SENSITIVE_LABELS for label in labels)
