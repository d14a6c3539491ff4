"""The social networks. Each has a reader for its posts, and a live connector."""

from ingestion.sources.base import Connector
from ingestion.sources.bluesky.jetstream import BlueskyConnector
from ingestion.sources.mastodon.server import MastodonConnector
from ingestion.sources.x.connector import XConnector

NETWORK_NAMES = {"x": "X", "bluesky": "Bluesky", "mastodon": "Mastodon"}

# The first is the one suggested at set-up.
CONNECTORS: dict[str, type[Connector]] = {
    "bluesky": BlueskyConnector,
    "mastodon": MastodonConnector,
    "x": XConnector,
}
