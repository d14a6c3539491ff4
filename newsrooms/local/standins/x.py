"""X's filtered stream, rules, recent search and look-ups, as X documents them."""

import json
import re
from collections.abc import Generator
from contextlib import closing
from datetime import UTC, datetime
from html import escape
from itertools import count
from typing import Any
from zlib import crc32

from newsrooms.local.standins.server import Answer, Call, StandIn
from newsrooms.local.standins.streams import Streams

STREAM_PATH = "/2/tweets/search/stream"
RULES_PATH = f"{STREAM_PATH}/rules"
SEARCH_PATH = "/2/tweets/search/recent"
PROBLEMS = "https://api.x.com/2/problems/"
LONGEST_RULE, LONGEST_QUERY = 1024, 512

WORD = re.compile(r"\w+")
OPERATOR = re.compile(r"-?\w+:\w+")

type Tweet = dict[str, Any]


class XStandIn(StandIn):
    token = "stand-in-token"

    def __init__(self) -> None:
        super().__init__()
        self.rules: list[dict[str, str]] = []
        self.tweets: dict[str, Tweet] = {}
        self.users: dict[str, str] = {}  # handles by id
        self.billed = 0  # in posts; a user is two
        self.streams = Streams(self.closing)
        # Faults for tests: answers given instead of the next streams, and words no rule may have.
        self.stream_faults: list[Answer] = []
        self.refused_words: set[str] = set()
        self.refusal_voids_batch = False  # X does not document whether it does
        self.most_rules = 1000
        self.keeps_alive = True
        self._ids = count(9 * 10**18)  # far beyond any real post's

    @property
    def is_connected(self) -> bool:
        return bool(self.streams)

    def would_carry(self, text: str) -> bool:
        tweet = {"id": "0", "text": text}
        return self.is_connected and any(_matches(rule["value"], tweet) for rule in self.rules)

    def post(self, text: str, author: str = "someone", at: datetime | None = None) -> bool:
        """Publish a post. Returns whether a rule matched it and a stream was there to carry it."""
        author_id = str(crc32(author.encode()))
        links = re.findall(r"https?://\S+", text)
        tweet: Tweet = {
            "id": str(next(self._ids)),
            "text": escape(text, quote=False),
            "author_id": author_id,
            "created_at": (at or datetime.now(UTC)).isoformat(timespec="milliseconds"),
            "lang": "en",
            "entities": {
                "hashtags": [{"tag": tag} for tag in re.findall(r"#(\w+)", text)],
                "urls": [{"expanded_url": link} for link in links],
            },
        }
        self.users[author_id], self.tweets[tweet["id"]] = author, tweet
        matching = [rule for rule in self.rules if _matches(rule["value"], tweet)]
        if not (matching and self.is_connected):
            return False
        rules = [{key: rule[key] for key in rule.keys() - {"value"}} for rule in matching]
        self.send_line(json.dumps({"data": tweet, "matching_rules": rules}).encode())
        return True

    def send_line(self, line: bytes) -> None:
        self.billed += 1
        self.streams.send(line + b"\r\n")

    def answer(self, call: Call) -> Answer:
        if call.headers.get("authorization") != f"Bearer {self.token}":
            return problem(401, "Unauthorized")
        if call.path == RULES_PATH and call.method == "GET":
            return Answer.json({"meta": {}} | ({"data": self.rules} if self.rules else {}))
        paths = {
            STREAM_PATH: self._open_stream,
            RULES_PATH: self._change_rules,
            SEARCH_PATH: self._search,
            "/2/tweets": self._look_up_posts,
            "/2/users": self._look_up_users,
            "/2/users/by": self._look_up_users,
        }
        return paths[call.path](call) if call.path in paths else problem(404, "Not Found")

    def _open_stream(self, call: Call) -> Answer:
        if self.stream_faults:
            return self.stream_faults.pop(0)
        return Answer(self._lines()) if self.rules else problem(409, "RuleConfigurationIssue")

    def _lines(self) -> Generator[bytes]:
        with closing(self.streams.open()) as lines:
            yield from (line or b"\r\n" for line in lines if line or self.keeps_alive)

    def _change_rules(self, call: Call) -> Answer:
        change = json.loads(call.body)
        if "delete" in change:
            self.rules = [rule for rule in self.rules if rule["id"] not in change["delete"]["ids"]]
            return Answer.json({"meta": {"summary": {"deleted": len(change["delete"]["ids"])}}})
        created: list[dict[str, str]] = []
        errors = []
        for rule in change["add"]:
            value = rule["value"]
            if any(value == other["value"] for other in self.rules):
                errors.append({"title": "DuplicateRule", "value": value})
            elif len(value) > LONGEST_RULE or self.refused_words & set(WORD.findall(value)):
                errors.append({"title": "UnprocessableEntity", "value": value})
            elif len(self.rules + created) >= self.most_rules:
                errors.append({"title": "RulesCapExceeded", "type": PROBLEMS + "rule-cap"})
            else:
                created.append(rule | {"id": str(next(self._ids))})
        if errors and self.refusal_voids_batch:
            created = []
        self.rules = self.rules + created
        return Answer.json({"data": created} | ({"errors": errors} if errors else {}), 201)

    def _search(self, call: Call) -> Answer:
        query, size = call.query["query"], int(call.query.get("max_results", 10))
        if len(query) > LONGEST_QUERY or not 10 <= size <= 100 or "sample:" in query:
            return problem(400, "Invalid Request")
        if self.refused_words & set(WORD.findall(query)):
            return problem(400, "Invalid Request")
        start, end = call.query.get("start_time", "0"), call.query.get("end_time", "9")
        found = [
            tweet
            for tweet in reversed(self.tweets.copy().values())
            if start[:19] <= tweet["created_at"][:19] < end[:19] and _matches(query, tweet)
        ]
        offset = int(call.query.get("next_token", 0))
        page = found[offset : offset + size]
        self.billed += len(page)
        more = {"next_token": str(offset + size)} if found[offset + size :] else {}
        meta = {"result_count": len(page)} | more
        return Answer.json({"meta": meta} | ({"data": page} if page else {}))

    def _look_up_posts(self, call: Call) -> Answer:
        ids = call.query["ids"].split(",")
        found = [self.tweets[id] for id in ids if id in self.tweets]
        self.billed += len(found)
        gone = [id for id in ids if id not in self.tweets]
        errors = [{"resource_id": id, "type": PROBLEMS + "resource-not-found"} for id in gone]
        return Answer.json(
            {name: part for name, part in (("data", found), ("errors", errors)) if part}
        )

    def _look_up_users(self, call: Call) -> Answer:
        asked = set((call.query.get("ids") or call.query["usernames"]).split(","))
        users = self.users.copy().items()
        found = [{"id": id, "username": name} for id, name in users if asked & {id, name}]
        self.billed += 2 * len(found)
        return Answer.json({"data": found})


def problem(status: int, title: str) -> Answer:
    return Answer.json({"title": title, "status": status}, status)


def _matches(rule: str, tweet: Tweet) -> bool:
    sample = re.search(r"sample:(\d+)", rule)
    if sample and int(tweet["id"]) % 100 >= int(sample[1]):
        return False
    words = set(WORD.findall(tweet["text"].casefold()))
    choices = OPERATOR.sub("", rule).split(" OR ")
    return any(set(WORD.findall(choice.casefold())) <= words for choice in choices)
