"""A fitted logistic regression, kept as JSON so that loading one never runs code."""

import math
from collections.abc import Mapping
from pathlib import Path

import msgspec


class Classifier(msgspec.Struct, frozen=True):
    weights: dict[str, float]
    intercept: float
    fitted_on: str = ""

    @classmethod
    def load(cls, path: Path) -> "Classifier":
        return msgspec.json.decode(path.read_bytes(), type=cls)

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.format(msgspec.json.encode(self)) + b"\n")

    def probability(self, features: Mapping[str, float]) -> float:
        log_odds = self.intercept + sum(w * features[name] for name, w in self.weights.items())
        return (1 + math.tanh(log_odds / 2)) / 2  # the logistic function, without overflow
