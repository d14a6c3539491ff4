"""Fitted models, kept as JSON so that loading one never runs code."""

from functools import cached_property
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from linking.corrections import chance
from linking.inputs import Inputs, Table


class Layer(msgspec.Struct, frozen=True):
    weights: list[list[float]]  # a row for each input
    biases: list[float]


class Network(msgspec.Struct, frozen=True, dict=True, tag="network"):
    """A perceptron with rectified hidden units. With one layer, it is a logistic regression."""

    layers: list[Layer]

    @cached_property
    def _arrays(self) -> list[tuple[Table, Table]]:
        return [(np.array(layer.weights), np.array(layer.biases)) for layer in self.layers]

    def log_odds(self, inputs: Table) -> Table:
        for weights, biases in self._arrays:
            outputs: Table = inputs @ weights + biases
            inputs = np.maximum(outputs, 0)
        return outputs[:, 0]


class Trees(msgspec.Struct, frozen=True, dict=True, tag="trees"):
    """Boosted trees, as one list of nodes. Both branches of a leaf lead back to it."""

    baseline: float
    depth: int
    roots: list[int]
    columns: list[int]
    values: list[float]  # a leaf's log odds, or the most that goes down the first branch
    branches: list[tuple[int, int]]

    @cached_property
    def _arrays(self) -> tuple[NDArray[np.int64], Table, NDArray[np.int64]]:
        return np.array(self.columns), np.array(self.values), np.array(self.branches)

    def log_odds(self, inputs: Table) -> Table:
        columns, values, branches = self._arrays
        nodes = np.tile(self.roots, (len(inputs), 1))
        for _ in range(self.depth):
            goes_second = np.take_along_axis(inputs, columns[nodes], axis=1) > values[nodes]
            nodes = branches[nodes, goes_second.astype(int)]
        total: Table = self.baseline + values[nodes].sum(axis=1)
        return total


type Committee = list[tuple[float, Network | Trees]]  # each with its share of the vote


class Classifier(msgspec.Struct, frozen=True):
    fitted_on: str
    inputs: Inputs
    relevance: Committee
    specificity: Committee  # of a tag that is relevant

    @classmethod
    def load(cls, path: Path) -> Classifier:
        return msgspec.json.decode(path.read_bytes(), type=cls)

    def save(self, path: Path) -> None:
        path.write_bytes(msgspec.json.encode(self) + b"\n")


def probability(committee: Committee, inputs: Table) -> Table:
    votes = np.zeros(len(inputs))
    for share, model in committee:
        votes += share * chance(model.log_odds(inputs))
    return votes
