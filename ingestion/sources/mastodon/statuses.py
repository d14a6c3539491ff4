"""Reading Mastodon statuses."""

from datetime import UTC
from typing import Any

import msgspec

from ingestion.sources.authors import author_weight
from ingestion.sources.deliveries import Delivery, IncomingPost
from ingestion.text.dates import parse_instant
from ingestion.text.hashtags import find_hashtags
from ingestion.text.plain import html_to_text
from ingestion.text.urls import find_links, site_name


class Account(msgspec.Struct):
    acct: str = ""
    url: str = ""
    note: str = ""
    indexable: bool | None = None
    noindex: bool | None = None
    bot: bool | None = None
    followers_count: int | None = None
    created_at: str | None = None


class Tag(msgspec.Struct):
    name: str


class Card(msgspec.Struct):
    url: str
    title: str | None = None


class Status(msgspec.Struct):
    uri: str
    created_at: str
    content: str
    account: Account
    visibility: str
    url: str | None = None
    language: str | None = None
    tags: list[Tag] = []
    card: Card | None = None
    sensitive: bool | None = None
    spoiler_text: str | None = None
    reblog: Status | None = None


def is_mastodon_status(payload: dict[str, Any]) -> bool:
    return "uri" in payload and "account" in payload


def read_mastodon_status(payload: dict[str, Any]) -> Delivery:
    """The status, unless it is not ours to keep. Raises ValueError if it is malformed."""
    status = msgspec.convert(payload, Status, strict=False)
    original = status.reblog or status
    if not (_may_keep(status) and _may_keep(original)):
        return Delivery()
    text = html_to_text(original.content)
    account, card = status.account, original.card
    posted_at = parse_instant(status.created_at, UTC)
    post = IncomingPost(
        network="mastodon",
        external_id=status.uri,  # `id` differs from server to server
        created_at=posted_at,
        text=text,
        # The text has the author's capitals, and the list has tags that the text lacks.
        hashtags=[*find_hashtags(text), *(tag.name for tag in original.tags)],
        links=[*find_links(text), card.url] if card else find_links(text),
        link_title=(card and card.title) or "",
        url=original.url or original.uri,
        author_id=account.url,
        author_handle=_full_handle(account),
        author_weight=author_weight(
            posted_at, account.created_at, account.followers_count, is_bot=bool(account.bot)
        ),
        language=original.language or "",
        repost_of=original.uri if status.reblog else "",
        is_sensitive=bool(original.sensitive or original.spoiler_text),
    )
    return Delivery([post])


def _full_handle(account: Account) -> str:
    """A server leaves its own name out of its own people's handles."""
    is_local = account.acct and account.url and "@" not in account.acct
    return f"{account.acct}@{site_name(account.url)}" if is_local else account.acct


def _may_keep(status: Status) -> bool:
    account = status.account
    no_bots = "#nobot" in html_to_text(account.note).lower()
    opted_out = account.indexable is False or account.noindex or no_bots
    return status.visibility == "public" and not opted_out
