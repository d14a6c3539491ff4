"""One Mastodon server: its public stream, or else its timelines, polled."""

import json
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from typing import Any
from urllib.parse import quote, urlencode

import msgspec

from ingestion.sources import web
from ingestion.sources.base import Connector, Deliver, Phrases, Setup, SourceError
from ingestion.sources.deliveries import Delivery, GapCause, Removal
from ingestion.sources.mastodon.statuses import read_mastodon_status

PAGE = 40
REQUEST_SECONDS = 2.0  # half of the 300 calls in 5 minutes that a server allows
POLL_SECONDS = 10.0
POLLS_BETWEEN_TRIES = 6  # of a stream that would not open
LONGEST_CATCH_UP = timedelta(hours=24)
MOST_TAGS = 60
NEEDS_LOGIN = (401, 422)


class Urls(msgspec.Struct):
    streaming: str | None = None


class Configuration(msgspec.Struct):
    urls: Urls = msgspec.field(default_factory=Urls)
    timelines_access: dict[str, dict[str, str]] = {}


class Instance(msgspec.Struct):
    configuration: Configuration = msgspec.field(default_factory=Configuration)


class MastodonConnector(Connector):
    tag_page = "{server}/tags/{tag}"
    needs_url = True
    takes_token = True
    longest_lull_seconds = 600
    most_rechecked = 1

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self.server = web.origin(setup.url)
        self.alias_prefix = f"{self.server}/api/v1/statuses/"
        self.login = {"Authorization": f"Bearer {setup.token}"} if setup.token else {}
        self.tags: list[str] = []
        self.newest = {"public": setup.cursor}  # the latest id read, by timeline

    def follow(self, phrases: Phrases) -> list[str]:
        self.tags = ["".join(filter(str.isalnum, phrase)) for phrase in phrases][:MOST_TAGS]
        return []

    def listen(self, deliver: Deliver) -> None:
        try:
            configuration = self._configuration()
            access = configuration.timelines_access.get("live_feeds", {}).get("remote", "public")
            if access == "public" or (access == "authenticated" and self.login):
                self._read_everything(configuration.urls.streaming, deliver)
            else:
                self._read_tags(deliver)
        except web.StatusError as error:
            if error.status not in NEEDS_LOGIN:
                raise
            problem = "did not accept the access token" if self.login else "needs an access token"
            advice = "Enter one that may read statuses."
            raise SourceError(
                f"The server {problem}. {advice} (HTTP {error.status})", None
            ) from None

    def recheck(self, keys: Sequence[str]) -> tuple[Delivery, Sequence[str]]:
        (alias,) = keys
        self.closed.wait(REQUEST_SECONDS * 2)
        try:
            return self._as_edit(web.get_json(alias, self.login)), keys
        except web.StatusError as error:
            if error.status in (404, 410):
                return Delivery(removals=[Removal("mastodon", alias)]), []
            if error.status == 429:
                raise
            return Delivery(), keys  # it waits for its next turn, so as to hold up no other

    def _configuration(self) -> Configuration:
        try:
            instance = web.get_json(f"{self.server}/api/v2/instance", self.login)
            return msgspec.convert(instance, Instance).configuration
        except ValueError:
            return Configuration()
        except web.StatusError as error:
            if error.status != 404:
                raise
            return Configuration()  # older servers, and Mastodon's relatives

    def _read_everything(self, streaming_url: str | None, deliver: Deliver) -> None:
        now, heard_until = datetime.now(UTC), self.setup.heard_until
        if heard_until and now - heard_until > LONGEST_CATCH_UP:
            self.newest["public"] = ""
            self._read_page("public", deliver)
            deliver(Delivery(at=now, gap=GapCause.OUTAGE))
        self._catch_up("public", deliver)
        for poll in count():
            if self.login and poll % POLLS_BETWEEN_TRIES == 0:  # streams need a user's token
                self._stream(streaming_url or self.server, deliver)
            if self.closed.wait(POLL_SECONDS):
                return
            self._catch_up("public", deliver)

    def _read_tags(self, deliver: Deliver) -> None:
        """Where the live feeds are off, the tags that the articles' phrases would make."""
        deliver(Delivery())
        while not self.closed.wait(REQUEST_SECONDS):
            timelines = [f"tag/{quote(tag)}" for tag in self.tags]
            self.newest = {timeline: self.newest.get(timeline, "") for timeline in timelines}
            for timeline in timelines:
                self._catch_up(timeline, deliver)
                if self.closed.wait(REQUEST_SECONDS):
                    return

    def _catch_up(self, timeline: str, deliver: Deliver) -> None:
        while not self.closed.is_set():
            asked_at, last = datetime.now(UTC), self.newest[timeline]
            is_full = self._read_page(timeline, deliver) == PAGE
            if not (is_full and last and last != self.newest[timeline]):
                deliver(Delivery(at=asked_at))
                return
            self.closed.wait(REQUEST_SECONDS)

    def _read_page(self, timeline: str, deliver: Deliver) -> int:
        last = self.newest[timeline]
        query = urlencode({"limit": PAGE} | ({"min_id": last} if last else {}))
        page = web.get_json(f"{self.server}/api/v1/timelines/{timeline}?{query}", self.login)
        if not isinstance(page, list):
            raise SourceError("This does not answer like a Mastodon server.", web.AFTER_HTTP_ERROR)
        for status in reversed(page):
            deliver(self._advance(timeline, status, self._read(status)))
        return len(page)

    def _stream(self, streaming_url: str, deliver: Deliver) -> None:
        """Returns at once if the server has no stream that we may use."""
        is_connected = False
        try:
            url = f"{web.origin(streaming_url, for_socket=True)}/api/v1/streaming?stream=public"
            if self.server.startswith("https:") and not url.startswith("wss:"):
                raise ValueError("it is not encrypted")  # the token must not travel in the clear
            with web.open_socket(url, self.server, self.login) as socket:
                is_connected = True
                self._catch_up("public", deliver)  # what came while it was opening
                for message in web.messages(socket, self.closed):
                    deliver(self._read_event(message))
        except (SourceError, ValueError) as error:
            if is_connected:
                raise
            deliver(Delivery(notice=f"Polling, because the stream would not open: {error}"))

    def _read_event(self, message: dict[str, Any]) -> Delivery:
        now, event, payload = datetime.now(UTC), message.get("event"), message.get("payload")
        if event == "delete":
            return Delivery(removals=[Removal("mastodon", self._alias(payload))])
        try:
            status = json.loads(str(payload))
        except ValueError, RecursionError:
            return Delivery(is_unreadable=True)
        if event == "status.update":
            return self._as_edit(status)
        if event != "update":
            return Delivery(is_unreadable=True)
        delivery = self._advance("public", status, self._read(status))
        return replace(delivery, posts=[post.as_received(now) for post in delivery.posts], at=now)

    def _read(self, status: Any) -> Delivery:
        try:
            posts = read_mastodon_status(status).posts
            return Delivery([replace(post, alias=self._alias(status["id"])) for post in posts])
        except KeyError, ValueError:
            return Delivery(is_unreadable=True)

    def _as_edit(self, status: Any) -> Delivery:
        delivery = self._read(status)
        if delivery.posts or delivery.is_unreadable:
            return replace(delivery, posts=(), edits=delivery.posts)
        # It is no longer public, or its author has opted out since.
        return Delivery(removals=[Removal("mastodon", status["uri"])])

    def _advance(self, timeline: str, status: Any, delivery: Delivery) -> Delivery:
        local_id = str(status.get("id", "")) if isinstance(status, dict) else ""
        if local_id.isalnum():
            # Ids are opaque, but sort by length and then by their characters.
            self.newest[timeline] = max(self.newest[timeline], local_id, key=lambda s: (len(s), s))
        return replace(delivery, cursor=self.newest.get("public", ""))

    def _alias(self, local_id: object) -> str:
        return self.alias_prefix + quote(str(local_id), safe="", errors="replace")
