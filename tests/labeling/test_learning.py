import random
from dataclasses import replace

import numpy as np
import pytest

from labeling.shortage import TooFewLabelsError
from labeling.training.curve import curve_of
from labeling.training.learning import corrected_scores, learn
from labeling.training.showing import show
from labeling.training.trials import Marks, Trial, split, try_out
from linking.corrections import Correction, Shift
from linking.rankers import METHODS
from tests.lesson_factories import HABITS, lesson, lessons

MEANING = METHODS["meaning"]


def by_article(pairs):
    return {one.article: [p for p in pairs if p.article == one.article] for one in pairs}


def objection(test, correction, candidates=()):
    return try_out(test, by_article(candidates), Correction(), correction, MEANING).objection


def score_of(correction, tag, shipped):
    return corrected_scores([lesson(tag, shipped, True, article=999)], correction)[0]


def test_it_learns_which_tags_this_newsroom_wants_and_leaves_others_much_as_they_were():
    correction = learn(lessons(50), {})
    assert score_of(correction, "isle", 0.6) > 0.7
    assert score_of(correction, "promo", 0.8) < 0.4
    assert score_of(correction, "unheard", 0.95) > 0.9


def test_it_learns_a_feature_that_holds_for_tags_it_has_never_seen():
    taught = [lesson(f"tag{number}", 0.5, False, number) for number in range(400)]
    taught = [replace(one, is_relevant=one.features["vote"] > 0.5) for one in taught]
    new = [replace(taught[0], tag="new", features={"vote": v, "best_post": 0.5}) for v in (0, 1)]
    low, high = corrected_scores(new, learn(taught, {}))
    assert low < 0.25 < 0.75 < high


@pytest.mark.parametrize("answer", [True, False])
def test_thirty_one_sided_labels_move_no_score_far(answer):
    correction = learn(lessons(30, [("isle", 0.03 if answer else 0.97, answer)]), {})
    assert score_of(correction, "isle", 0.9) > 0.8
    assert score_of(correction, "isle", 0.5) < 0.75


def test_labels_on_leading_tags_do_not_inflate_the_tail():
    taught = lessons(200, [("isle", 0.5, True), ("story", 0.6, True), ("port", 0.4, True)])
    tail = {n: [lesson(f"stray{n}-{k}", 0.1, False, n) for k in range(5)] for n in range(200)}
    held, loose = learn(taught, tail), learn(taught, {})
    assert score_of(held, "isle", 0.5) > 0.7
    assert score_of(held, "unheard", 0.1) < 0.15 < score_of(loose, "unheard", 0.1)
    assert score_of(loose, "isle", 0.005) == pytest.approx(0.005)


def test_a_flood_of_readers_tags_does_not_raise_other_tags():
    graded = lessons(20)
    readers = [lesson(f"tag{n}", 0.4, True, n, by_readers=True) for n in range(3000)]
    with_readers, without = learn(graded + readers, {}), learn(graded, {})
    assert score_of(with_readers, "new", 0.5) == pytest.approx(
        score_of(without, "new", 0.5), abs=0.06
    )
    assert with_readers.reach == without.reach


def test_the_test_is_of_later_articles_and_has_no_readers_tags():
    readers = [lesson("x", 0.5, True, article, by_readers=True) for article in range(14)]
    taught, test = split(sorted(lessons(12) + readers, key=lambda one: one.article), ())
    assert {one.article for one in taught} == set(range(8))
    assert {one.article for one in test} == {8, 9, 10, 11}
    assert any(one.by_readers for one in taught)
    assert not any(one.by_readers for one in test)


def test_the_test_has_nothing_that_the_live_version_learned_from():
    _, test = split(lessons(30), set(range(27)))
    assert {one.article for one in test} == {27, 28, 29}


@pytest.mark.parametrize(
    ("given", "seen", "message"),
    [
        ([], (), "Label 30 more pairs, with at least 5 relevant and 5 irrelevant."),
        (lessons(7), (), "Label 2 more pairs."),
        (lessons(40, HABITS[:1]), (), "Label 5 more pairs, with at least 5 irrelevant."),
        (lessons(30), range(29), "Label at least 6 more pairs on newer articles."),
        (lessons(1, HABITS * 10), (), "Label at least 10 more pairs on newer articles."),
    ],
)
def test_too_few_labels_says_how_many_more(given, seen, message):
    with pytest.raises(TooFewLabelsError, match=message):
        split(given, seen)


def test_a_trial_passes_only_a_correction_that_holds_on_later_articles():
    correction = learn(lessons(10), {})
    changed = [(tag, score, score > 0.7) for tag, score, _ in HABITS]
    assert not objection(lessons(5), correction)
    assert "no closer" in objection(lessons(5, changed), correction)


def test_a_gain_does_not_excuse_luck():
    live = Marks(loss=0.5, first_tags=0.8, first_three=0.8, like_guessing=0.001, right=20)
    assert "luck" in Trial(30, 5, live, replace(live, loss=0.4), 0.6).objection


def test_a_tag_that_was_always_relevant_is_not_recommended_where_it_is_a_poor_fit():
    taught = lessons(200, [("broad", 0.4, True), ("other", 0.4, False), ("story", 0.9, True)])
    assert 0.2 < score_of(learn(taught, {}), "broad", 0.2) < 0.6


def test_a_tag_that_is_only_ever_general_comes_after_a_specific_one():
    habits = [("broad", 0.95, True), ("story", 0.85, True), ("stray", 0.3, False)]
    taught = [replace(one, is_specific=one.tag == "story") for one in lessons(40, habits)]
    candidates = by_article(taught)
    (before,) = show(taught[:3], candidates, Correction(), MEANING)
    (after,) = show(taught[:3], candidates, learn(taught, candidates), MEANING)
    assert (before.grades, after.grades) == ([1, 2, 0], [2, 1, 0])


def test_closer_scores_do_not_excuse_putting_an_unjudged_tag_first():
    lift = Correction(Shift(tags={"isle": 1, "promo": -2, "broad": 3}), reach=4)
    assert not objection(lessons(5), lift)
    assert "put first" in objection(lessons(5), lift, lessons(5, [("broad", 0.5, False)]))


def test_closer_scores_do_not_excuse_putting_a_general_tag_before_a_specific_one():
    test = [replace(one, is_specific=one.tag == "story") for one in lessons(5)]
    lift = Correction(Shift(tags={"isle": 3, "promo": -2}), reach=4)
    assert "worse order" in objection(test, lift)


def test_labels_given_at_random_seldom_put_a_version_live():
    objections = []
    for seed in range(40):
        chance = random.Random(seed)
        given = [replace(one, is_relevant=chance.random() < 0.5) for one in lessons(10)]
        taught, test = split(given, ())
        objections.append(objection(test, learn(taught, {})))
    assert objections.count("") <= 2
    assert sum("could not tell" in one for one in objections) > 5


def test_precision_is_weighted_to_the_tags_that_are_shown_not_those_that_were_labelled():
    scores = np.array([0.6] * 90 + [0.95] * 10)
    answers = [True, False] * 45 + [True] * 10
    leaders = [np.array([0.95])] * 9 + [np.array([0.6])]
    low, high = curve_of(scores, answers, leaders, 20, [0.5, 0.9]).points
    assert (low.coverage, high.coverage) == (0.5, 0.45)
    assert low.precision.value == pytest.approx(0.95)
    assert high.precision.low < 0.8 < high.precision.value == 1


def test_there_is_no_precision_where_the_shown_tags_have_no_labels():
    answers = [random.Random(number).random() < 0.5 for number in range(40)]
    curve = curve_of(np.full(40, 0.6), answers, [np.array([0.95, 0.6])], 1, [0.5])
    assert curve.points[0].precision is None
    assert "Label 10 more recommended tags" in curve.shortage
