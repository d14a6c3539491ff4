from datetime import timedelta

import pytest

from ingestion.collecting import collector, errands, runner, threads
from ingestion.sources.mastodon import server
from ingestion.sources.x import connector, lookups
from newsrooms.local.standins.bluesky import BlueskyStandIn
from newsrooms.local.standins.mastodon import MastodonStandIn


@pytest.fixture(autouse=True)
def quick_clock(monkeypatch):
    for owner, name in [
        (runner, "TICK_SECONDS"),
        (threads, "RETRY_SECONDS"),
        (collector, "WATCH_SECONDS"),
        (errands, "ROUND_SECONDS"),
        (connector.XConnector, "follow_seconds"),
        (connector, "POLL_SECONDS"),
        (lookups, "SEARCH_SECONDS"),
        (server, "POLL_SECONDS"),
        (server, "REQUEST_SECONDS"),
    ]:
        monkeypatch.setattr(owner, name, 0.05)
    monkeypatch.setattr(connector, "SEARCHABLE_AFTER", timedelta())
    monkeypatch.setattr(errands, "UPKEEP_SECONDS", 0.05)


@pytest.fixture
def bluesky():
    with BlueskyStandIn() as bluesky:
        yield bluesky


@pytest.fixture
def mastodon():
    with MastodonStandIn() as mastodon:
        yield mastodon
