import math
from collections import Counter

import pytest

from linking.classifier import Classifier
from linking.evidence import Background, Candidate, Evidence
from linking.features import FEATURES, compute_features

EQUALLY_RARE = Background(posts=100, posts_with={})


def features(*candidates, background=EQUALLY_RARE):
    evidence = Evidence(Counter(ferry=3, strike=4), 0, None, candidates, background)
    return compute_features(evidence, list(FEATURES))


def candidate(in_bag, posts_in_stream=1, stream_sample=()):
    return Candidate(1, "tag", in_bag, posts_in_stream, stream_sample)


def test_frequencies_are_min_max_scaled_within_the_article():
    found = features(candidate([["a"]] * 5, 1), candidate([["a"]] * 2, 101), candidate([["a"]], 51))
    assert [row["local_frequency"] for row in found] == [1, 0.25, 0]
    assert [row["global_frequency"] for row in found] == [0, 1, 0.5]


def test_cosines_compare_the_article_the_bag_and_the_stream():
    (found,) = features(candidate([["ferry"], ["cake"]], stream_sample=[["cake"]]))
    assert found["local_cosine"] == pytest.approx(3 / (5 * math.sqrt(2)))
    assert found["global_cosine"] == pytest.approx(1 / math.sqrt(2))


def test_sharing_a_rare_term_counts_for_more():
    strike_is_common = Background(posts=2000, posts_with={"strike": 600})
    rare, common = features(
        candidate([["ferry"]]), candidate([["strike"]]), background=strike_is_common
    )
    assert rare["local_cosine"] > 0.85 > 0.5 > common["local_cosine"]


def test_the_classifier_is_the_logistic_function_of_named_features():
    classifier = Classifier({"a": 2.0, "b": -1.0}, intercept=0.5)
    assert classifier.probability({"b": 1, "a": 1}) == pytest.approx(1 / (1 + math.exp(-1.5)))
    assert classifier.probability({"a": 0, "b": 1e6}) == 0
