"""Bluesky's Jetstream, which carries every post on the network and can replay recent ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any
from urllib.parse import urlencode, urlsplit

import msgspec

from ingestion.sources import web
from ingestion.sources.base import Connector, Deliver, SourceError
from ingestion.sources.bluesky.events import EPOCH, MICROSECOND, POST, REPOST, read_jetstream_event
from ingestion.sources.bluesky.posts import HANDLE_OR_DID, Author
from ingestion.sources.deliveries import Delivery, GapCause, Profile

DEFAULT_URL = "wss://jetstream.us-east.bsky.network"
DEFAULT_PROFILES_URL = "https://public.api.bsky.app"
V1_PATH = "/subscribe"
V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
PROFILES_PATH = "/xrpc/app.bsky.actor.getProfiles"
# The cursor is a time, which both versions take and which, unlike a sequence number, holds on
# any host. Hosts see an event a moment apart, so it is wound back a little.
REWIND = timedelta(seconds=5)


class Profiles(msgspec.Struct):
    profiles: list[Author]


class BlueskyConnector(Connector):
    tag_page = "https://bsky.app/hashtag/{tag}"
    longest_lull_seconds = 60  # the network makes dozens of posts a second
    most_profiles = 25

    def listen(self, deliver: Deliver) -> None:
        url = self.setup.url or DEFAULT_URL
        host, path = web.origin(url, for_socket=True), urlsplit(url).path.rstrip("/")
        if path.endswith((V1_PATH, V2_PATH)):
            return self._listen(host + path, deliver)
        try:
            self._listen(host + path + V2_PATH, deliver)
        except web.StatusError as error:
            if error.status not in (400, 404):
                raise
            self._listen(host + path + V1_PATH, deliver)
        return None

    def profiles(self, accounts: Sequence[str], *, by_handle: bool) -> list[Profile]:
        own = self.setup.profiles_url or self.setup.url
        # One malformed name, as an import may have, would fail the whole request.
        if not (actors := list(filter(HANDLE_OR_DID.fullmatch, accounts))):
            return []
        query = urlencode({"actors": actors}, doseq=True)
        url = f"{web.origin(own or DEFAULT_PROFILES_URL)}{PROFILES_PATH}?{query}"
        try:
            found = msgspec.convert(web.get_json(url, {}), Profiles)
        except (SourceError, ValueError) as error:
            advice = " Check the source's address for profiles." if own else ""
            message = f"Could not look up handles: {error}{advice}"
            raise SourceError(message, getattr(error, "backoff", web.AFTER_HTTP_ERROR)) from error
        return [author.as_profile() for author in found.profiles]

    def _listen(self, endpoint: str, deliver: Deliver) -> None:
        resumed_at = self.setup.heard_until
        query: dict[str, object] = {
            "collections" if endpoint.endswith(V2_PATH) else "wantedCollections": [POST, REPOST]
        }
        query["maxMessageSizeBytes"] = web.LARGEST_MESSAGE  # or it would be replayed for ever
        if resumed_at:
            query["cursor"] = (resumed_at - REWIND - EPOCH) // MICROSECOND
        with web.open_socket(f"{endpoint}?{urlencode(query, doseq=True)}", endpoint, {}) as socket:
            deliver(Delivery())
            for delivery in _read(web.messages(socket, self.closed)):
                if resumed_at and delivery.at:
                    # A replay starts with events that we have seen. Version 1 gives no other sign.
                    if delivery.at > resumed_at + REWIND:
                        delivery = replace(delivery, gap=GapCause.OUTAGE)
                    resumed_at = None
                deliver(delivery)


def _read(messages: Iterator[dict[str, Any]]) -> Iterator[Delivery]:
    for message in messages:
        if message.get("$type") == "error":
            reason = f"{message.get('error')}: {message.get('message')}"
            raise SourceError(f"Jetstream closed the stream. {reason}", web.AFTER_BREAK)
        try:
            delivery = read_jetstream_event(message)
        except ValueError:
            payload = message.get("payload")
            is_notice = isinstance(payload, dict) and str(payload.get("$type")).endswith("#info")
            delivery = Delivery(is_unreadable=not is_notice)
        yield delivery
