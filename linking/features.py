"""The features, by name. Each gives one value in [0, 1] for each of an article's candidates."""

import math
from collections.abc import Callable, Sequence

from linking.evidence import Evidence, Profile


def local_frequency(evidence: Evidence) -> list[float]:
    """Posts in the bag with the tag."""
    return _scaled([len(candidate.in_bag) for candidate in evidence.candidates])


def local_cosine(evidence: Evidence) -> list[float]:
    """How like the article the bag's posts with the tag are."""
    article = evidence.background.profile(evidence.article_terms)
    return [_cosine(article, in_bag) for in_bag in evidence.bag_profiles]


def global_frequency(evidence: Evidence) -> list[float]:
    """Posts in the whole stream with the tag."""
    return _scaled([candidate.posts_in_stream for candidate in evidence.candidates])


def global_cosine(evidence: Evidence) -> list[float]:
    """How like its use in the whole stream the tag's use in the bag is."""
    return [
        _cosine(in_bag, evidence.background.profile_of_posts(candidate.stream_sample))
        for candidate, in_bag in zip(evidence.candidates, evidence.bag_profiles, strict=True)
    ]


FEATURES: dict[str, Callable[[Evidence], list[float]]] = {
    "local_frequency": local_frequency,
    "local_cosine": local_cosine,
    "global_frequency": global_frequency,
    "global_cosine": global_cosine,
}


def compute_features(evidence: Evidence, names: Sequence[str]) -> list[dict[str, float]]:
    """For each candidate, the named features."""
    columns = [FEATURES[name](evidence) for name in names]
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def _scaled(counts: Sequence[int]) -> list[float]:
    """Min-max within the article. The minimum is one post, so a tag needs no rival to score."""
    most = max(counts, default=1)
    return [(count - 1) / (most - 1) if most > 1 else 0.0 for count in counts]


def _cosine(first: Profile, second: Profile) -> float:
    product = math.fsum(first[term] * second[term] for term in first.keys() & second.keys())
    lengths = math.hypot(*first.values()) * math.hypot(*second.values())
    return min(product / lengths, 1.0) if lengths else 0.0
