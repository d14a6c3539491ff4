"""Keeping the rules of X's stream in line with the phrases, through tweepy."""

from collections.abc import Iterator
from typing import Any

import tweepy
from requests import RequestException

from ingestion.sources.base import Phrases, Setup, SourceError
from ingestion.sources.x.posts import describe_error
from ingestion.sources.x.rules import Rule, clauses_for, rules_for
from ingestion.sources.x.transport import AFTER_NETWORK_ERROR, TWEEPY_URL, XTransport

# Marks our rules, so that other programs can share the X app.
RULE_TAG = "intheknow"
MOST_ROUNDS = 4  # a refusal can take one to split its rule, and one more if it voids its batch


class XRules:
    def __init__(self, setup: Setup) -> None:
        self.client = tweepy.StreamingClient(setup.token, return_type=dict)
        self.client.session.mount(TWEEPY_URL, XTransport(setup.url))
        self.refused: dict[str, str] = {}  # X's reason, by clause

    def follow(self, phrases: Phrases) -> list[str]:
        clauses = clauses_for(phrases)
        self.refused = {clause: why for clause, why in self.refused.items() if clause in clauses}
        try:
            complaints = self._change(clauses)
        except (RequestException, AttributeError, KeyError, TypeError) as error:
            raise SourceError(f"Could not set X's rules: {error}", AFTER_NETWORK_ERROR) from error
        return list(dict.fromkeys([*self.refused.values(), *complaints]))

    def _change(self, clauses: dict[str, int]) -> list[str]:
        """New rules are added before old ones go, so that no phrase lapses in between."""
        suspects: list[str] = []
        errors: list[dict[str, Any]] = []
        for rounds_left in reversed(range(MOST_ROUNDS + 1)):
            # X answers 2xx even when it turns a change down, so only its list can be believed.
            listed = list(self._list())
            ours = {rule["id"]: rule["value"] for rule in listed if rule.get("tag") == RULE_TAG}
            allowed = {one: percent for one, percent in clauses.items() if one not in self.refused}
            wanted = list(map(str, rules_for(allowed, map(Rule.parse, ours.values()), suspects)))
            present = {rule["value"] for rule in listed}
            new = [tweepy.StreamRule(value, RULE_TAG) for value in wanted if value not in present]
            unwanted = [id for id, value in ours.items() if value not in wanted]
            if new and rounds_left:
                errors = self.client.add_rules(new).get("errors", [])
                suspects += self._note_refusals(errors)
                if errors and not any(map(_is_cap, errors)):
                    continue
            if unwanted:
                errors += self.client.delete_rules(unwanted).get("errors", [])
            if not (unwanted and any(map(_is_cap, errors))):
                break
        return list(map(describe_error, errors))

    def _note_refusals(self, errors: list[dict[str, Any]]) -> Iterator[str]:
        """Remembers each clause that was refused alone, and gives those refused together."""
        for error in errors:
            if not _is_cap(error) and error.get("title") != "DuplicateRule":
                clauses = Rule.parse(error.get("value", "")).clauses
                if len(clauses) == 1:
                    self.refused[clauses[0]] = describe_error(error)
                else:
                    yield from clauses

    def _list(self) -> Iterator[dict[str, str]]:
        page = self.client.get_rules()
        yield from page.get("data", [])
        while token := page.get("meta", {}).get("next_token"):
            page = self.client.get_rules(pagination_token=token)
            yield from page.get("data", [])


def _is_cap(error: dict[str, Any]) -> bool:
    return str(error.get("type")).endswith("rule-cap")
