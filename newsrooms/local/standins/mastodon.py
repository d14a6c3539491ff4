"""A Mastodon server's public stream, timelines and statuses."""

import json
import re
from datetime import UTC, datetime
from html import escape
from itertools import count
from typing import Any

from newsrooms.local.standins.server import Answer, Call
from newsrooms.local.standins.streams import SocketStandIn, Streams

STREAM_PATH = "/api/v1/streaming"
TIMELINES_PATH = "/api/v1/timelines/"
STATUSES_PATH = "/api/v1/statuses/"

type Status = dict[str, Any]


class MastodonStandIn(SocketStandIn):
    token = "stand-in-user-token"

    def __init__(self) -> None:
        super().__init__()
        self.statuses: dict[str, Status] = {}
        self.streams = Streams(self.closing)
        self.live_feeds = "public"
        self.streaming_url = ""
        self.stream_faults: list[Answer] = []  # given instead of the next streams
        self._ids = count(1)

    @property
    def is_connected(self) -> bool:
        return bool(self.streams)

    def post(self, text: str, author: str = "someone", **fields: object) -> Status:
        number = str(next(self._ids))
        status = {
            "id": number,
            "uri": f"https://social.example/users/{author}/statuses/{number}",
            "created_at": datetime.now(UTC).isoformat(),
            "content": f"<p>{escape(text)}</p>",
            "visibility": "public",
            "language": "en",
            "account": {"acct": author, "url": f"https://social.example/@{author}"},
            "tags": [{"name": tag.lower()} for tag in re.findall(r"#(\w+)", text)],
        } | fields
        self.statuses = self.statuses | {number: status}
        self.announce("update", json.dumps(status))
        return status

    def delete(self, status: Status) -> None:
        self.statuses = {id: one for id, one in self.statuses.items() if id != status["id"]}
        self.announce("delete", status["id"])

    def announce(self, event: str, payload: str) -> None:
        message = {"stream": ["public"], "event": event, "payload": payload}
        self.streams.send(json.dumps(message).encode())

    def answer(self, call: Call) -> Answer:
        login = call.headers.get("authorization")
        if login not in (None, f"Bearer {self.token}") or (call.path == STREAM_PATH and not login):
            return Answer.json({"error": "The access token is invalid"}, 401)
        if call.path == STREAM_PATH:
            return self.stream_faults.pop(0) if self.stream_faults else Answer(self.streams.open())
        if call.path == "/api/v2/instance":
            urls = {"streaming": self.streaming_url or self.url.replace("http", "ws")}
            access = {"live_feeds": {"local": self.live_feeds, "remote": self.live_feeds}}
            return Answer.json({"configuration": {"urls": urls, "timelines_access": access}})
        if call.path.startswith(TIMELINES_PATH):
            return self._timeline(call)
        if status := self.statuses.get(call.path.removeprefix(STATUSES_PATH)):
            return Answer.json(status)
        return Answer.json({"error": "Record not found"}, 404)

    def _timeline(self, call: Call) -> Answer:
        kind, _, tag = call.path.removeprefix(TIMELINES_PATH).partition("/")
        if kind == "public" and self.live_feeds == "disabled":
            return Answer.json([])
        statuses = [
            one for one in self.statuses.values() if not tag or {"name": tag} in one["tags"]
        ]
        limit = min(int(call.query.get("limit", 20)), 40)
        if after := call.query.get("min_id"):
            statuses = [one for one in statuses if int(one["id"]) > int(after)][:limit]
        return Answer.json(statuses[-limit:][::-1])
