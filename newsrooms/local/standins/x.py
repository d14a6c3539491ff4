"""X's filtered stream and its rules endpoint, as X documents them."""

import json
import re
from collections.abc import Generator
from datetime import UTC, datetime
from html import escape
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any

from newsrooms.local.standins.server import Answer, Call, StandIn

STREAM_PATH = "/2/tweets/search/stream"
RULES_PATH = f"{STREAM_PATH}/rules"
KEEP_ALIVE_SECONDS = 0.2  # X's is 20; a short one also notices a departed client quickly

WORD = re.compile(r"\w+")


class XStandIn(StandIn):
    token = "stand-in-token"

    def __init__(self) -> None:
        super().__init__()
        self.rules: list[dict[str, str]] = []
        # Faults for tests: answers given instead of the next streams, and words no rule may have.
        self.stream_faults: list[Answer] = []
        self.refused_words: set[str] = set()
        self.refusal_voids_batch = False  # X does not document whether it does
        self.keeps_alive = True
        self._streams: list[SimpleQueue[bytes | None]] = []
        self._ids = count(9 * 10**18)  # far beyond any real post's

    @property
    def is_connected(self) -> bool:
        return bool(self._streams)

    def post(self, text: str, author: str = "someone") -> bool:
        """Publish a post. Returns whether a rule matched it and a stream was there to carry it."""
        words = set(WORD.findall(text.casefold()))
        matching = [rule for rule in self.rules if _needed_words(rule["value"]) <= words]
        if not (matching and self.is_connected):
            return False
        data = {
            "id": str(next(self._ids)),
            "text": escape(text, quote=False),
            "author_id": author,
            "created_at": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "lang": "en",
            "entities": {"hashtags": [{"tag": tag} for tag in re.findall(r"#(\w+)", text)]},
        }
        rules = [{key: rule[key] for key in rule.keys() - {"value"}} for rule in matching]
        self.send_line(json.dumps({"data": data, "matching_rules": rules}).encode())
        return True

    def send_line(self, line: bytes) -> None:
        for stream in self._streams.copy():
            stream.put(line + b"\r\n")

    def hang_up(self) -> None:
        for stream in self._streams.copy():
            stream.put(None)

    def answer(self, call: Call) -> Answer:
        if call.headers.get("authorization") != f"Bearer {self.token}":
            return problem(401, "Unauthorized")
        if call.path == RULES_PATH and call.method == "GET":
            return Answer.json({"meta": {}} | ({"data": self.rules} if self.rules else {}))
        if call.path == RULES_PATH:
            return self._change_rules(json.loads(call.body))
        if call.path != STREAM_PATH:
            return problem(404, "Not Found")
        if self.stream_faults:
            return self.stream_faults.pop(0)
        return Answer(self._stream()) if self.rules else problem(409, "RuleConfigurationIssue")

    def _change_rules(self, change: dict[str, Any]) -> Answer:
        if "delete" in change:
            self.rules = [rule for rule in self.rules if rule["id"] not in change["delete"]["ids"]]
            return Answer.json({"meta": {"summary": {"deleted": len(change["delete"]["ids"])}}})
        created, errors = [], []
        for rule in change["add"]:
            if any(rule["value"] == other["value"] for other in self.rules):
                errors.append({"title": "DuplicateRule", "value": rule["value"]})
            elif _needed_words(rule["value"]) & self.refused_words:
                errors.append({"title": "UnprocessableEntity", "value": rule["value"]})
            else:
                created.append(rule | {"id": str(next(self._ids))})
        if errors and self.refusal_voids_batch:
            created = []
        self.rules = self.rules + created
        return Answer.json({"data": created} | ({"errors": errors} if errors else {}), 201)

    def _stream(self) -> Generator[bytes, None, None]:
        lines: SimpleQueue[bytes | None] = SimpleQueue()
        self._streams.append(lines)
        try:
            while not self.closing.is_set():
                try:
                    if (line := lines.get(timeout=KEEP_ALIVE_SECONDS)) is None:
                        return
                    yield line
                except Empty:
                    if self.keeps_alive:
                        yield b"\r\n"
        finally:
            self._streams.remove(lines)


def problem(status: int, title: str) -> Answer:
    return Answer.json({"title": title, "status": status}, status)


def _needed_words(rule: str) -> set[str]:
    return set(WORD.findall(rule.replace("lang:en", "").casefold()))
