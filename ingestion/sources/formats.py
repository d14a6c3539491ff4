"""Telling which network a JSON object came from, and reading it."""

from typing import Any

import msgspec

from ingestion.sources.bluesky.events import is_jetstream_event, read_jetstream_event
from ingestion.sources.bluesky.posts import is_bluesky_view, read_bluesky_view
from ingestion.sources.deliveries import Delivery
from ingestion.sources.mastodon.statuses import is_mastodon_status, read_mastodon_status
from ingestion.sources.x.posts import is_x_payload, read_x_payload
from ingestion.sources.x.v1 import is_v1_payload, read_v1_payload

FORMATS = [
    (is_mastodon_status, read_mastodon_status),
    (is_v1_payload, read_v1_payload),  # before v2, whose posts have an id and a text too
    (is_x_payload, read_x_payload),
    (is_jetstream_event, read_jetstream_event),
    (is_bluesky_view, read_bluesky_view),
]
PAGE_KEYS = ("data", "statuses", "posts", "feed")


def read_payload(payload: dict[str, Any]) -> Delivery:
    """Raises ValueError if it is malformed, or in no known format."""
    for is_format, read in FORMATS:
        if is_format(payload):
            try:
                return read(payload)
            except msgspec.ValidationError as error:
                raise ValueError(f"not a whole post ({error})") from error
    raise ValueError("not a post from X (id, text, created_at), Bluesky or Mastodon")


def split_page(payload: dict[str, Any]) -> list[dict[str, Any]]:
    """A page as pages of one post each. Nothing, if it is not a page."""
    key = next((key for key in PAGE_KEYS if isinstance(payload.get(key), list)), None)
    return [payload | {key: [post]} for post in payload[key]] if key else []
