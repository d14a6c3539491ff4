import math

import pytest

from linking.evidence import Background, Candidate, Evidence, Subject, Watch
from linking.features.paper import paper_features
from tests.factories import NOW, seen_post

EQUALLY_RARE = Background([])
SUBJECT = Subject("Ferry strike", "Ferry strike.", "ferry ferry strike strike strike", [], NOW)


def features(*candidates, background=EQUALLY_RARE):
    columns = paper_features(Evidence(SUBJECT, background, [], candidates, Watch({}, 0)))
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def candidate(in_bag, posts_in_stream=1, stream_sample=()):
    bag, sample = ([seen_post(*words) for words in posts] for posts in (in_bag, stream_sample))
    return Candidate(1, "tag", "tag", posts_in_stream, 1, ["x"], sample, bag)


def test_the_body_weights_the_headlines_terms_but_adds_none():
    subject = Subject("Ferry strike", "Ferry strike. Crews stop", "Ferries, a ferry, cake", [], NOW)
    assert subject.terms == {"ferri": 3, "strike": 1, "crew": 1, "stop": 1}


def test_frequencies_are_min_max_scaled_within_the_article():
    found = features(candidate([["a"]] * 5, 1), candidate([["a"]] * 2, 101), candidate([["a"]], 51))
    assert [row["local_frequency"] for row in found] == [1, 0.25, 0]
    assert [row["global_frequency"] for row in found] == [0, 1, 0.5]


def test_cosines_compare_the_article_the_bag_and_the_stream():
    (found,) = features(candidate([["ferry"], ["cake"]], stream_sample=[["cake"]]))
    assert found["local_cosine"] == pytest.approx(3 / (5 * math.sqrt(2)))
    assert found["global_cosine"] == pytest.approx(1 / math.sqrt(2))


def test_sharing_a_rare_term_counts_for_more():
    strike_is_common = Background([seen_post("strike")] * 600 + [seen_post("cake")] * 1400)
    rare, common = features(
        candidate([["ferry"]]), candidate([["strike"]]), background=strike_is_common
    )
    assert rare["local_cosine"] > 0.85 > 0.5 > common["local_cosine"]
