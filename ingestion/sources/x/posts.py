"""Reading X API v2 posts: stream messages, result pages, and posts on their own."""

import html
import re
from datetime import UTC
from typing import Any

import msgspec

from ingestion.sources.authors import author_weight
from ingestion.sources.base import IncomingPost
from ingestion.text.dates import parse_instant
from ingestion.text.hashtags import find_hashtags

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


class Includes(msgspec.Struct):
    tweets: list[Tweet] = []
    posts: list[Tweet] = []
    users: list[User] = []


class Message(msgspec.Struct):
    data: Tweet | list[Tweet] = []
    includes: Includes = msgspec.field(default_factory=Includes)


def is_x_payload(payload: dict[str, Any]) -> bool:
    return "data" in payload or "meta" in payload or ("id" in payload and "text" in payload)


def read_x_payload(payload: dict[str, Any]) -> list[IncomingPost]:
    """The posts in one JSON object. Raises ValueError if it is not as X documents it."""
    if "id" in payload:
        if "id_str" in payload:
            raise ValueError("this is a Twitter v1.1 post, and only X API v2 is read")
        return [_read(msgspec.convert(payload, Tweet), {}, {})]
    message = msgspec.convert(payload, Message)
    included = {str(tweet.id): tweet for tweet in message.includes.tweets + message.includes.posts}
    users = {str(user.id): user for user in message.includes.users}
    tweets = message.data if isinstance(message.data, list) else [message.data]
    return [_read(tweet, included, users) for tweet in tweets]


def count_billed(payload: dict[str, Any]) -> int:
    """How many posts X may charge for in a stream message, expansions included."""
    includes = payload.get("includes") or {}
    return ("data" in payload) + len(includes.get("tweets", [])) + len(includes.get("posts", []))


def _read(tweet: Tweet, included: dict[str, Tweet], users: dict[str, User]) -> IncomingPost:
    if tweet.created_at is None:
        raise ValueError("the post has no created_at; export it with tweet.fields=created_at")
    references = tweet.referenced_tweets or tweet.referenced_posts or []
    retweeted = next((other for other in references if other.type == "retweeted"), None)
    # A retweet's own text is cut short, so its tags and links may be only in the original.
    full = _full_text(included.get(str(retweeted.id), retweeted)) if retweeted else None
    content = full or _full_text(tweet) or Note("")
    entities = content.entities or Entities()
    text = ESCAPED.sub(lambda escape: html.unescape(escape[0]), content.text)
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
        links=[link for link in links if link],
        url=f"https://x.com/i/status/{tweet.id}",
        author_id=str(tweet.author_id or author.id),
        author_handle=author.username,
        author_weight=author_weight(posted_at, author.created_at, followers),
        language=tweet.lang or "",
        repost_of=str(retweeted.id) if retweeted else "",
    )


def _full_text(post: Tweet | Reference) -> Note | None:
    note = post.note_tweet or (post.note_post if isinstance(post, Tweet) else None)
    return note or (Note(post.text, post.entities) if post.text is not None else None)
