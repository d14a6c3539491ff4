"""The rankers on offer. A ranker is a way to find candidates and a classifier for them."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import Path

from ingestion.models import Article
from linking.bags import gather_bag_evidence
from linking.classifier import Classifier
from linking.evidence import Evidence

WEIGHTS_FOLDER = Path(__file__).parent / "weights"


@dataclass(frozen=True)
class Method:
    """The part of a ranker that is not learned."""

    gather: Callable[[Article, datetime], Evidence]
    features: tuple[str, ...]
    threshold: float


METHODS = {
    "paper": Method(
        gather=gather_bag_evidence,
        features=("local_frequency", "local_cosine", "global_frequency", "global_cosine"),
        threshold=0.5,
    ),
}
DEFAULT_RANKER = "paper"


@dataclass(frozen=True)
class Ranker:
    name: str
    method: Method
    classifier: Classifier


@cache
def shipped_ranker(name: str = DEFAULT_RANKER) -> Ranker:
    return Ranker(name, METHODS[name], Classifier.load(WEIGHTS_FOLDER / f"{name}.json"))
