"""Reading a post from a row of a table."""

import re
from collections import Counter
from contextlib import suppress

import msgspec

from ingestion.files.columns import Columns, Row
from ingestion.files.dating import FileDates
from ingestion.files.post_ids import NO_VALUE, made_up_id, network_of, own_id, row_number, whole_id
from ingestion.sources.authors import author_weight
from ingestion.sources.deliveries import IncomingPost
from ingestion.sources.x.posts import post_url, unescaped
from ingestion.text.hashtags import find_hashtags
from ingestion.text.urls import find_links

COLUMNS = Columns(
    names={
        "text": ["full_text", "text", "tweet_text", "tweet", "raw_content", "content", "message"],
        "date": [
            "created_at", "tweet_created_at", "date", "datetime", "timestamp", "posted",
            "posted_at", "published", "time",
        ],
        "time": ["time"],
        "zone": ["timezone", "tz"],
        "id": ["uri", "id_str", "tweet_id", "status_id", "post_id", "id"],
        "network": ["network", "platform"],
        "url": ["tweet_url", "status_url", "post_url", "permalink", "url", "link"],
        "author_id": ["author_id", "user_id_str", "user_id", "did", "author_did"],
        "author": [
            "screen_name", "user_screen_name", "author_username", "author_handle", "handle",
            "acct", "username", "author", "user",
        ],
        "followers": [
            "followers", "followers_count", "user_followers_count",
            "author_public_metrics_followers_count",
        ],
        "joined": ["author_created_at", "user_created_at", "account_created_at"],
        "language": ["lang", "language"],
        "hashtags": ["hashtags", "entities_hashtags", "tags"],
        "links": ["links", "urls", "entities_urls"],
        "repost_of": [
            "repost_of", "referenced_tweets_retweeted_id", "retweet_status_id", "retweet_id",
        ],
        "sensitive": ["sensitive", "possibly_sensitive"],
        "twarc": ["twarc_version"],
    },
    required=["text", "date"],
)  # fmt: skip

# A list may be written as JSON, as Python prints it, or with spaces, commas or bars between.
LISTED_TAG = re.compile(r"""[^\s,;|'"\[\]#]+""")
LISTED_LINK = re.compile(r"""https?://(?:(?![,;]\s*https?://)[^\s|'"\]])+""")
SMALL_COUNT = re.compile(r"(\d{1,3})(?:\.0)?")
YES = frozenset({"true", "yes", "1"})

NO_ID = (
    "known by author, time and text, as the id is missing, is a row number or was rounded by a "
    "spreadsheet. Import the original export, or one with the ids as text, to keep links and "
    "deletions"
)


def read_post_row(row: Row, dates: FileDates, warnings: Counter[str]) -> IncomingPost:
    if "text" not in row:
        raise ValueError("the post has no text")
    posted_at, network = dates.of(row), network_of(row)
    text = row["text"].replace("\\n", "\n") if "twarc" in row else row["text"]
    if network == "x":
        text = unescaped(text)
    author_id, handle = whole_id(row.get("author_id", "")), row.get("author", "").lstrip("@")
    if not (post_id := own_id(row, network)):
        warnings[NO_ID] += 1
    # With no author, only their numbers tell apart two people who post the same at once.
    who = handle or row.get("author_id") or row_number(row)
    is_on_x = network == "x" and post_id.isdigit()
    # Only a small following changes an author's weight, so 1,200 and 1.200 need not be told apart.
    few = SMALL_COUNT.fullmatch(row.get("followers", ""))
    return IncomingPost(
        network=network,
        external_id=post_id or made_up_id(who, posted_at, text),
        created_at=posted_at,
        text=text,
        hashtags=[*find_hashtags(text), *_listed_tags(row.get("hashtags", ""))],
        links=LISTED_LINK.findall(row.get("links", "")) or find_links(text),
        url=post_url(post_id) if is_on_x else post_id and row.get("url", ""),
        author_id=author_id,
        author_handle=handle,
        author_weight=author_weight(posted_at, row.get("joined"), int(few[1]) if few else None),
        language=row.get("language", ""),
        repost_of=whole_id(row.get("repost_of", "")),
        is_sensitive=row.get("sensitive", "").lower() in YES,
    )


def _listed_tags(cell: str) -> list[str]:
    if "{" in cell or cell.lower() in NO_VALUE:  # whole entities, whose tags the text has too
        return []
    with suppress(ValueError):
        cell = " ".join(msgspec.json.decode(cell, type=list[str]))
    return LISTED_TAG.findall(cell)
