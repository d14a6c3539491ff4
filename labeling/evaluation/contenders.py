"""The paper's two baselines and three classifiers, and the shipped ranker beside them."""

import warnings
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import msgspec
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from labeling.evaluation.metrics import TOP
from linking.rankers import METHODS

type Features = dict[str, float]

NEIGHBOURS = 15
HIDDEN_UNITS = 3  # half of the features and classes, the rule of thumb for so small a network
SHIPPED = "Shipped ranker"


class View(msgspec.Struct, frozen=True):
    """An article's candidates."""

    bag: dict[str, Features]  # the paper's, by tag
    shipped: list[tuple[str, float, bool]]  # the shipped ranker's choices


class Choice(NamedTuple):
    tag: str
    score: float
    is_relevant: bool


type Contender = Callable[[View], list[Choice]]  # best first


def contenders(features: Sequence[Features], answers: Sequence[bool]) -> dict[str, Contender]:
    """With the classifiers fitted on these pairs."""
    classifiers = {
        "Logistic regression": LogisticRegression(max_iter=1000),
        "Perceptron": MLPClassifier(
            (HIDDEN_UNITS,), "logistic", solver="lbfgs", alpha=0.1, max_iter=500, random_state=0
        ),
        "Nearest neighbours": KNeighborsClassifier(NEIGHBOURS, weights="distance"),
    }
    table = list(map(_row, features))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        fitted = {
            name: make_pipeline(StandardScaler(), model).fit(table, answers)
            for name, model in classifiers.items()
        }
    return {
        "Local frequency": partial(_top_three, "local_frequency"),
        "Local cosine": partial(_top_three, "local_cosine"),
        **{name: partial(_classified, model) for name, model in fitted.items()},
        SHIPPED: lambda view: [Choice(*choice) for choice in view.shipped],
    }


def _top_three(feature: str, view: View) -> list[Choice]:
    order = sorted(view.bag, key=lambda tag: (-view.bag[tag][feature], tag))
    return [Choice(tag, view.bag[tag][feature], place < TOP) for place, tag in enumerate(order)]


def _classified(model: Any, view: View) -> list[Choice]:
    if not view.bag:
        return []
    chances = model.predict_proba(list(map(_row, view.bag.values())))[:, 1].tolist()
    choices = (
        Choice(tag, chance, chance > METHODS["paper"].threshold)
        for tag, chance in zip(view.bag, chances, strict=True)
    )
    return sorted(choices, key=lambda choice: (-choice.score, choice.tag))


def _row(features: Features) -> list[float]:
    return [features[name] for name in sorted(features)]
