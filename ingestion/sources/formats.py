"""Telling which network a JSON object came from, and reading it."""

from typing import Any

from ingestion.sources.bluesky.events import is_jetstream_event, read_jetstream_event
from ingestion.sources.bluesky.posts import is_bluesky_view, read_bluesky_view
from ingestion.sources.deliveries import Delivery
from ingestion.sources.mastodon.statuses import is_mastodon_status, read_mastodon_status
from ingestion.sources.x.posts import is_x_payload, read_x_payload

FORMATS = [
    (is_mastodon_status, read_mastodon_status),
    (is_x_payload, read_x_payload),
    (is_jetstream_event, read_jetstream_event),
    (is_bluesky_view, read_bluesky_view),
]


def read_payload(payload: dict[str, Any]) -> Delivery:
    """Raises ValueError if it is malformed, or in no known format."""
    for is_format, read in FORMATS:
        if is_format(payload):
            return read(payload)
    raise ValueError("not a post from X (id, text, created_at), Bluesky or Mastodon")
