"""The rankers on offer. A ranker is a way to find and describe candidates, and a classifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from linking.classifier import Classifier
from linking.evidence import Evidence, Subject, Window
from linking.features.meaning import MEANING_REASONS, meaning_features
from linking.features.paper import PAPER_REASONS, paper_features
from linking.gathering.meaning import gather_meanings
from linking.gathering.paper import gather_bag
from linking.reasons import Reason

WEIGHTS_FOLDER = Path(__file__).parent / "weights"

Gathered = TypeVar("Gathered", bound=Evidence)


@dataclass(frozen=True)
class Method(Generic[Gathered]):
    """The part of a ranker that is not learned."""

    gather: Callable[[Subject, Window], Gathered]
    features: Callable[[Gathered], Mapping[str, Sequence[float]]]
    reasons: Sequence[Reason]
    is_linear: bool
    threshold: float
    least_listed: float  # a tag that scores less is left out altogether
    prefers_specific: bool
    features_version: int = 1  # raise it when a feature's meaning changes: labels store it


METHODS: dict[str, Method[Any]] = {
    "meaning": Method(
        gather=gather_meanings,
        features=meaning_features,
        reasons=MEANING_REASONS,
        is_linear=False,
        threshold=0.75,
        least_listed=0.005,
        prefers_specific=True,
    ),
    "paper": Method(
        gather=gather_bag,
        features=paper_features,
        reasons=PAPER_REASONS,
        is_linear=True,
        threshold=0.5,
        least_listed=0,
        prefers_specific=False,
    ),
}


@dataclass(frozen=True)
class Ranker:
    name: str
    method: Method[Any]
    classifier: Classifier


@cache
def shipped_ranker(name: str) -> Ranker:
    return Ranker(name, METHODS[name], Classifier.load(WEIGHTS_FOLDER / f"{name}.json"))


def live_ranker() -> Ranker:
    """The one that this newsroom has chosen."""
    if settings.RANKER not in METHODS:
        raise ImproperlyConfigured(
            f"INTHEKNOW_RANKER is {settings.RANKER!r}, not {' or '.join(METHODS)}."
        )
    return shipped_ranker(settings.RANKER)
