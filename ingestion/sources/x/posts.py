"""Reading X API v2 posts: stream messages, result pages, and posts on their own."""

import html
import re
from datetime import UTC
from typing import Any

import msgspec

from ingestion.sources.authors import author_weight
from ingestion.sources.deliveries import Delivery, IncomingPost, Removal
from ingestion.text.dates import parse_instant
from ingestion.text.hashtags import find_hashtags
from ingestion.text.urls import find_links

FIELDS = [
    *("author_id", "created_at", "entities", "lang"),
    *("note_tweet", "possibly_sensitive", "referenced_tweets"),
]
# X escapes only these three; html.unescape alone would also turn "R&copy" into "R©".
ESCAPED = re.compile(r"&(?:amp|lt|gt);")


class Tag(msgspec.Struct):
    tag: str


class Link(msgspec.Struct):
    url: str | None = None
    expanded_url: str | None = None
    unwound_url: str | None = None


class Entities(msgspec.Struct):
    hashtags: list[Tag] | None = None
    urls: list[Link] | None = None


class Note(msgspec.Struct):
    text: str
    entities: Entities | None = None


class UserMetrics(msgspec.Struct):
    followers_count: int | None = None


class User(msgspec.Struct):
    id: str | int = ""
    username: str = ""
    created_at: str | None = None
    public_metrics: UserMetrics | None = None


class Reference(msgspec.Struct):
    type: str
    id: str | int
    # Flattened exports put the referenced post here rather than in `includes`.
    text: str | None = None
    entities: Entities | None = None
    note_tweet: Note | None = None


class Tweet(msgspec.Struct):
    """X's documents disagree on "tweet" and "post" in field names, so both are read."""

    id: str | int
    text: str
    created_at: str | None = None
    author_id: str | int | None = None
    author: User | None = None
    lang: str | None = None
    entities: Entities | None = None
    note_tweet: Note | None = None
    note_post: Note | None = None
    referenced_tweets: list[Reference] | None = None
    referenced_posts: list[Reference] | None = None
    possibly_sensitive: bool | None = None
    edit_history_tweet_ids: list[str | int] | None = None
    edit_history_post_ids: list[str | int] | None = None


class Includes(msgspec.Struct):
    tweets: list[Tweet] = []
    posts: list[Tweet] = []
    users: list[User] = []


class Message(msgspec.Struct):
    data: Tweet | list[Tweet] = []
    includes: Includes = msgspec.field(default_factory=Includes)


def is_x_payload(payload: dict[str, Any]) -> bool:
    is_alone = "id" in payload and ("text" in payload or "action" in payload)
    return is_alone or "data" in payload or "meta" in payload


def read_x_payload(payload: dict[str, Any]) -> Delivery:
    """The posts in one JSON object. Raises ValueError if it is not as X documents it."""
    if "id" in payload:
        if payload.get("action") == "delete":  # a line of a compliance job's result
            return Delivery(removals=[Removal("x", str(payload["id"]))])
        tweet = msgspec.convert(payload, Tweet, strict=False)
        return Delivery([_read(tweet, {}, {})], removals=_outdated(tweet))
    message = msgspec.convert(payload, Message, strict=False)
    included = {str(tweet.id): tweet for tweet in message.includes.tweets + message.includes.posts}
    users = {str(user.id): user for user in message.includes.users}
    tweets = message.data if isinstance(message.data, list) else [message.data]
    return Delivery(
        [_read(tweet, included, users) for tweet in tweets],
        removals=[removal for tweet in tweets for removal in _outdated(tweet)],
    )


def unescaped(text: str) -> str:
    return ESCAPED.sub(lambda escape: html.unescape(escape[0]), text)


def post_url(post_id: str | int) -> str:
    return f"https://x.com/i/status/{post_id}"


def count_billed(payload: dict[str, Any]) -> int:
    """How many posts X may charge for in a message or page, expansions included."""
    data, includes = payload.get("data", []), payload.get("includes") or {}
    expanded = len(includes.get("tweets", [])) + len(includes.get("posts", []))
    return expanded + (len(data) if isinstance(data, list) else 1)


def describe_error(error: dict[str, Any]) -> str:
    parts = [error.get("title"), error.get("value"), error.get("detail"), *error.get("details", [])]
    return ": ".join(str(part) for part in parts if part)


def _outdated(tweet: Tweet) -> list[Removal]:
    """An edit is a new post, which takes the place of its earlier versions."""
    versions = tweet.edit_history_tweet_ids or tweet.edit_history_post_ids or []
    return [Removal("x", str(earlier)) for earlier in versions[:-1]]


def _read(tweet: Tweet, included: dict[str, Tweet], users: dict[str, User]) -> IncomingPost:
    if tweet.created_at is None:
        raise ValueError("the post has no created_at; export it with tweet.fields=created_at")
    references = tweet.referenced_tweets or tweet.referenced_posts or []
    retweeted = next((other for other in references if other.type == "retweeted"), None)
    # A retweet's own text is cut short, so its tags and links may be only in the original.
    full = _full_text(included.get(str(retweeted.id), retweeted)) if retweeted else None
    content = full or _full_text(tweet) or Note("")
    entities = content.entities or Entities()
    text = unescaped(content.text)
    author = tweet.author or users.get(str(tweet.author_id)) or User()
    links = (link.unwound_url or link.expanded_url or link.url for link in entities.urls or [])
    followers = author.public_metrics.followers_count if author.public_metrics else None
    posted_at = parse_instant(tweet.created_at, UTC)
    return IncomingPost(
        network="x",
        external_id=str(tweet.id),
        created_at=posted_at,
        text=text,
        hashtags=[tag.tag for tag in entities.hashtags]
        if entities.hashtags
        else find_hashtags(text),
        links=[link for link in links if link] or find_links(text),
        url=post_url(tweet.id),
        author_id=str(tweet.author_id or author.id),
        author_handle=author.username,
        author_weight=author_weight(posted_at, author.created_at, followers),
        language=tweet.lang or "",
        repost_of=str(retweeted.id) if retweeted else "",
        is_sensitive=bool(tweet.possibly_sensitive),
    )


def _full_text(post: Tweet | Reference) -> Note | None:
    note = post.note_tweet or (post.note_post if isinstance(post, Tweet) else None)
    return note or (Note(post.text, post.entities) if post.text is not None else None)
