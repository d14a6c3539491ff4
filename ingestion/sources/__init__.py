"""The social networks. Each has a reader for its posts, and may have a live connector."""

from ingestion.sources.base import Connector
from ingestion.sources.x.stream import XConnector

NETWORK_NAMES = {"x": "X", "bluesky": "Bluesky", "mastodon": "Mastodon"}

CONNECTORS: dict[str, type[Connector]] = {"x": XConnector}
