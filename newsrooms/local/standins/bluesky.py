"""Jetstream, in both versions of its protocol, and the look-up of profiles."""

import json
import re
import threading
import time
from datetime import UTC, datetime
from itertools import count
from typing import Any

from newsrooms.local.standins.server import Answer, Call
from newsrooms.local.standins.streams import SocketStandIn, Streams

V1_PATH = "/subscribe"
V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
PROFILES_PATH = "/xrpc/app.bsky.actor.getProfiles"
V2_TYPE = "network.bsky.jetstream.subscribeEvents#"
POST, REPOST = "app.bsky.feed.post", "app.bsky.feed.repost"

type Event = dict[str, Any]  # in version 1's form


def did_of(author: str) -> str:
    return f"did:plc:{author}"


class BlueskyStandIn(SocketStandIn):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[Event] = []  # the replay window
        self.streams = {V1_PATH: Streams(self.closing), V2_PATH: Streams(self.closing)}
        self.bots: set[str] = set()
        self._keys = count(1)
        self._publishing = threading.Lock()

    @property
    def is_connected(self) -> bool:
        return any(self.streams.values())

    def post(self, text: str, author: str = "someone", **fields: object) -> str:
        """Publish a post, and give its URI."""
        features = [{"tag": tag} for tag in re.findall(r"#(\w+)", text)]
        features += [{"uri": link} for link in re.findall(r"https?://\S+", text)]
        record = {
            "text": text,
            "createdAt": datetime.now(UTC).isoformat(),
            "langs": ["en"],
            "facets": [{"features": [feature]} for feature in features],
        }
        return self.commit("create", self.new_uri(author), record | fields)

    def repost(self, uri: str, author: str) -> str:
        return self.commit("create", self.new_uri(author, REPOST), {"subject": {"uri": uri}})

    def new_uri(self, author: str, collection: str = POST) -> str:
        return f"at://{did_of(author)}/{collection}/{next(self._keys)}"

    def commit(self, operation: str, uri: str, record: object = None) -> str:
        did, collection, rkey = uri.removeprefix("at://").split("/")
        commit = {"operation": operation, "collection": collection, "rkey": rkey}
        self.publish(did, "commit", commit | ({"record": record} if record else {}))
        return uri

    def set_status(self, author: str, status: str | None) -> None:
        self.publish(did_of(author), "account", {"active": not status, "status": status})

    def publish(self, did: str, kind: str, body: object) -> None:
        with self._publishing:
            event = {"did": did, "time_us": time.time_ns() // 1000, "kind": kind, kind: body}
            self.events.append(event)
            self.send(event)

    def send(self, event: Event) -> None:
        for path, streams in self.streams.items():
            if streams:
                streams.send(encode(event, path))

    def send_raw(self, message: bytes | None) -> None:
        for streams in self.streams.values():
            streams.send(message)

    def hang_up(self) -> None:
        self.send_raw(None)

    def answer(self, call: Call) -> Answer:
        if call.path == PROFILES_PATH:
            return Answer.json(
                {"profiles": list(map(self._profile, call.query["actors"].split(",")))}
            )
        if call.path not in self.streams:
            return Answer(status=404)
        if call.path == V2_PATH and "wantedCollections" in call.query:
            return Answer.json({"error": "InvalidRequest"}, 400)
        with self._publishing:
            cursor = int(call.query.get("cursor", 10**18))
            replay = [encode(one, call.path) for one in self.events if one["time_us"] >= cursor]
            if call.path == V2_PATH and self.events and cursor < self.events[0]["time_us"]:
                replay.insert(0, _v2({"$type": V2_TYPE + "info", "name": "OutdatedCursor"}))
            return Answer(self.streams[call.path].open(replay))

    def _profile(self, actor: str) -> dict[str, Any]:
        name = actor.removeprefix("did:plc:").removesuffix(".example")
        labels = [{"val": "bot"}] if name in self.bots else []
        return {"did": did_of(name), "handle": f"{name}.example", "labels": labels}


def encode(event: Event, path: str) -> bytes:
    if path == V1_PATH:
        return json.dumps(event).encode()
    kind, microseconds = event["kind"], event["time_us"]
    at = datetime.fromtimestamp(microseconds // 10**6, UTC).replace(
        microsecond=microseconds % 10**6
    )
    body = event[kind] if kind == "commit" else {kind: event[kind]}
    named = {"$type": V2_TYPE + kind, "seq": microseconds % 10**14, "did": event["did"]}
    return _v2(named | {"time": at.isoformat()} | body)


def _v2(payload: dict[str, Any]) -> bytes:
    return json.dumps({"$type": "message", "payload": payload}).encode()
