"""The rankers on offer. A ranker is a way to find and describe candidates, and a classifier."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import QuerySet

from linking.classifier import Classifier
from linking.corrections import Correction
from linking.evidence import Evidence, Subject, Window
from linking.features.meaning import MEANING_REASONS, meaning_features
from linking.features.paper import PAPER_REASONS, paper_features
from linking.gathering.meaning import gather_meanings
from linking.gathering.paper import gather_bag
from linking.reasons import Reason
from linking.versions.models import Kind, RankerVersion

WEIGHTS_FOLDER = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Method[Gathered: Evidence]:
    """The part of a ranker that is not learned."""

    gather: Callable[[Subject, Window], Gathered]
    features: Callable[[Gathered], Mapping[str, Sequence[float]]]
    reasons: Sequence[Reason]
    is_linear: bool
    threshold: float
    least_listed: float  # a tag that scores less is left out altogether
    prefers_specific: bool
    features_version: int = 1  # raise it with new features or weights: labels store both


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
    correction: Correction = field(default_factory=Correction)


@cache
def shipped_ranker(name: str) -> Ranker:
    return Ranker(name, METHODS[name], Classifier.load(WEIGHTS_FOLDER / f"{name}.json"))


def live_ranker() -> Ranker:
    """The one that this newsroom has chosen. Read afresh, so a new version needs no restart."""
    version = live_version()
    shipped = shipped_ranker(version.ranker)
    method = replace(shipped.method, threshold=version.threshold)
    return replace(shipped, method=method, correction=correction_of(version))


def live_version() -> RankerVersion:
    """Until the newsroom first changes something, an unsaved one that stands for the shipped."""
    method = _chosen_method()
    return usable_versions().filter(is_live=True).first() or RankerVersion(
        ranker=settings.RANKER,
        features_version=method.features_version,
        kind=Kind.SHIPPED,
        threshold=method.threshold,
        is_live=True,
    )


def usable_versions() -> QuerySet[RankerVersion]:
    """A correction means nothing for other features than those it was learned on."""
    current = _chosen_method().features_version
    return RankerVersion.objects.filter(ranker=settings.RANKER, features_version=current)


def correction_of(version: RankerVersion) -> Correction:
    return msgspec.convert(version.correction, Correction)


def _chosen_method() -> Method[Any]:
    if settings.RANKER not in METHODS:
        raise ImproperlyConfigured(
            f"INTHEKNOW_RANKER is {settings.RANKER!r}, not {' or '.join(METHODS)}."
        )
    return METHODS[settings.RANKER]
