"""Fitting scikit-learn's models, and copying them into the form that ranking loads."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from linking.classifier import Committee, Layer, Network, Trees
from linking.inputs import Table

type Answers = NDArray[np.bool_]

NETWORKS = 4
HIDDEN_UNITS = 32
PAIRS_READ_BY_NETWORK = 750_000  # however many there are to learn from, up to MOST_PASSES
MOST_PASSES = 40
MANY_PAIRS = 10_000  # with fewer, smaller trees and a heavier penalty keep it from overfitting
# A name's axes are many and each says little, so they are not stretched like the features.
NAME_SCALE = 6


def fit_logistic(inputs: Table, answers: Answers) -> Committee:
    model = LogisticRegression(max_iter=1000).fit(inputs, answers)
    return [(1.0, Network([_layer(model.coef_.T, model.intercept_)]))]


def fit_committee(
    inputs: Table, answers: Answers, weights: Table | None = None, name_axes: int = 0
) -> Committee:
    """Trees and perceptrons make different mistakes, so each kind has half of the vote."""
    networks = [_fit_network(inputs, answers, weights, name_axes, seed) for seed in range(NETWORKS)]
    is_large = len(inputs) > MANY_PAIRS
    trees = HistGradientBoostingClassifier(
        max_iter=500,
        learning_rate=0.035,
        max_leaf_nodes=24 if is_large else 12,
        min_samples_leaf=40 if is_large else 30,
        max_features=0.08,
        l2_regularization=10,
        max_bins=63,
        early_stopping=False,
        random_state=0,
    ).fit(inputs, answers, sample_weight=weights)
    return [(0.5, copy_trees(trees)), *((0.5 / NETWORKS, network) for network in networks)]


def _fit_network(
    inputs: Table, answers: Answers, weights: Table | None, name_axes: int, seed: int
) -> Network:
    centre, spread = inputs.mean(axis=0), inputs.std(axis=0)
    scale = 1 / np.where(spread > 1e-6, spread, np.inf)
    scale[len(scale) - name_axes :] = NAME_SCALE
    model = MLPClassifier(
        (HIDDEN_UNITS,),
        alpha=0.1 if len(inputs) > MANY_PAIRS else 0.3,
        max_iter=int(np.clip(PAIRS_READ_BY_NETWORK // len(inputs), 1, MOST_PASSES)),
        batch_size=min(len(inputs), 256),
        learning_rate_init=0.003,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        # Stopped early, so that it does not overfit.
        model.fit((inputs - centre) * scale, answers, sample_weight=weights)
    # The scaling goes into the first layer, so that it takes the features as they are.
    first = model.coefs_[0] * scale[:, np.newaxis]
    hidden = _layer(first, model.intercepts_[0] - centre @ first)
    return Network([hidden, _layer(model.coefs_[1], model.intercepts_[1])])


def copy_trees(model: Any) -> Trees:
    # scikit-learn has no public view of these trees. A test checks that the copy agrees.
    roots: list[int] = []
    columns: list[int] = []
    values: list[float] = []
    branches: list[tuple[int, int]] = []
    for (tree,) in model._predictors:
        roots.append(root := len(values))
        for index, node in enumerate(tree.nodes):
            ends = (index, index) if node["is_leaf"] else (node["left"], node["right"])
            branches.append((root + int(ends[0]), root + int(ends[1])))
            columns.append(int(node["feature_idx"]))
            values.append(round(float(node["value" if node["is_leaf"] else "num_threshold"]), 5))
    depth = max(tree.get_max_depth() for (tree,) in model._predictors)
    return Trees(float(model._baseline_prediction.item()), depth, roots, columns, values, branches)


def _layer(weights: Table, biases: Table) -> Layer:
    return Layer(weights.round(4).tolist(), biases.round(4).tolist())
