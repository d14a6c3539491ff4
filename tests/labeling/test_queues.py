from datetime import date

import pytest
from django.utils import timezone
from sklearn.metrics import cohen_kappa_score

from labeling import grading
from labeling.agreed import agreed_examples, disputes
from labeling.agreement import Agreement, agreements
from labeling.models import Label
from labeling.queues import BATCH, Sitting, pairs_left
from linking.models import Pair
from linking.overrides.editing import set_blocked, set_override
from tests.factories import DAY, HOUR, MINUTE, NOW, make_article
from tests.label_factories import hashtag, make_label, score_again, scored_article

pytestmark = pytest.mark.django_db


def deal(queue, who="ann", **sitting):
    return grading.deal(Sitting(who, queue, **sitting), NOW)


def tags(offers):
    return [offer.hashtag.name for offer in offers]


def test_the_most_useful_are_the_doubtful_ones_and_varied():
    for n in range(12):
        scored_article({f"sure{n}": 0.99, f"doubt{n}": 0.45, f"poor{n}": 0.02, "news": 0.5})
    offered = sorted(tag.rstrip("0123456789") for tag in tags(deal("useful")))
    assert offered == ["doubt"] * (BATCH - 1) + ["news"]


def test_two_labelers_at_once_share_out_the_work_but_overlap_a_little():
    for n in range(30):
        scored_article({f"tag{n}": 0.5 + n / 100})
    first = deal("useful")
    for offer in first[:5]:
        grading.give_grade(offer, 2, NOW)
    again = set(tags(deal("useful", "bo"))) & set(tags(first))
    assert len(again) == 2
    assert again < set(tags(first[:5]))


def test_a_second_opinion_is_asked_for_whatever_the_grade_and_after_the_pair_is_gone():
    article = scored_article({"ferry": 0.5, "boats": 0.4})
    for grade, offer in enumerate(deal("useful")):
        grading.give_grade(offer, grade, NOW)
    score_again(article, {})
    offered = {offer.hashtag.name: offer.shipped_score for offer in deal("useful", "bo")}
    assert offered == {"ferry": 0.5, "boats": 0.4}
    assert deal("useful") == []


@pytest.mark.parametrize("queue", ["useful", "day", "audit"])
def test_the_order_does_not_follow_the_score(queue):
    best_is_first = []
    for n in range(30):
        article = scored_article({f"best{n}": 0.55, f"worst{n}": 0.1})
        best_is_first.append(tags(deal(queue, day=NOW.date()))[0] == f"best{n}")
        article.delete()
    assert set(best_is_first) == {True, False}


@pytest.mark.parametrize("queue", ["useful", "day", "audit"])
def test_only_what_the_ranker_scored_is_offered(queue):
    article = scored_article({"ferry": 0.5, "spam": 0.5, "blocked": 0.5})
    Pair.objects.filter(hashtag__name="spam").update(withheld="flood")
    set_blocked(hashtag("blocked"), True, NOW)
    set_override(article, hashtag("added"), True, NOW)
    assert tags(deal(queue, day=NOW.date())) == ["ferry"]


def test_a_day_is_the_newsrooms_and_everyone_gets_all_of_it():
    late = scored_article({"late": 0.5, "night": 0.9}, at=NOW + 15 * HOUR)
    scored_article({"tomorrow": 0.5}, at=NOW + 17 * HOUR)
    make_label(late, "late", 2, "bo")
    make_label(late, "night", 2, "ann")
    with timezone.override("America/New_York"):
        assert pairs_left(Sitting("cy", "day", date(2026, 6, 15))) == 2
        assert tags(deal("day", day=date(2026, 6, 15))) == ["late"]


def test_the_audit_takes_the_best_three_of_the_same_articles_for_everyone():
    articles = [scored_article({"a": 0.9, "b": 0.3, "c": 0.2, "d": 0.1}) for _ in range(12)]
    first, second = ([(o.article_id, o.hashtag.name) for o in deal("audit", who)] for who in "xy")
    assert first == second
    assert {tag for _, tag in first} == set("abc")
    drawn = [article for article, _ in first[::3]]
    assert drawn not in ([a.pk for a in articles[:4]], [a.pk for a in articles[:-5:-1]])


def test_the_audit_counts_what_it_passes_over_as_already_graded():
    for _ in range(3):
        scored_article({"a": 0.9, "b": 0.3})
    first, second, third = (offer.article for offer in deal("audit", "bo")[::2])
    for article, tag in [(first, "a"), (first, "b"), (third, "a")]:
        make_label(article, tag, 1, queue="useful")
    grading.give_grade(deal("audit")[0], 2, NOW)
    audited = [example.article_id for example in agreed_examples() if example.is_audit]
    assert sorted(audited) == sorted([first.pk, first.pk, second.pk])


def test_a_grade_keeps_the_pair_as_it_was_offered():
    article = scored_article({"ferry": 0.6})
    (offer,) = deal("useful")
    score_again(article, {"other": 0.9})
    for _ in range(2):
        grading.give_grade(offer, 1, NOW)
    label = Label.objects.get()
    assert (label.grade, label.shipped_score, label.queue) == (1, 0.6, "useful")
    assert (label.features, label.ranker) == ({"nearness": 0.6 / 3}, "meaning")


def test_a_skip_is_one_persons_and_lasts_a_month():
    scored_article({"ferry": 0.6})
    grading.skip(*deal("audit"))
    assert (deal("audit"), tags(deal("audit", "bo"))) == ([], ["ferry"])
    assert tags(grading.deal(Sitting("ann", "audit"), NOW + 31 * DAY)) == ["ferry"]


def test_settling_brings_a_pair_into_training_and_leaves_the_disagreement_on_record():
    article = make_article()
    make_label(article, "ferry", 2, features={"nearness": 0.2}, ranker="meaning")
    make_label(article, "ferry", 0, "bo")
    make_label(article, "mind", 2)
    make_label(article, "mind", 0, origin="editor", at=NOW + MINUTE)
    (offer,) = deal("disagreements")

    grading.give_grade(offer, 0, NOW)
    example = next(example for example in agreed_examples() if example.tag == "ferry")
    assert (example.grade, example.features, disputes()) == (0, {"nearness": 0.2}, [])
    assert agreements() == [Agreement("ann", "bo", [(2, 0)])]

    grading.undo(offer)
    assert pairs_left(Sitting("ann", "disagreements")) == 1


def test_kappa_is_cohens_on_relevance():
    grades = [(2, 2)] * 9 + [(2, 1)] * 3 + [(1, 0)] * 4 + [(0, 2)] + [(0, 0)] * 8
    agreement = Agreement("ann", "bo", grades)
    relevance = [[bool(grade) for grade in own] for own in zip(*grades, strict=True)]
    assert agreement.kappa == pytest.approx(cohen_kappa_score(*relevance))
    assert (agreement.on_relevance, agreement.on_grade) == (20 / 25, 17 / 25)


@pytest.mark.parametrize("grades", [[(2, 2), (0, 0)] * 5, [(2, 1)] * 30])
def test_no_kappa_from_too_few_pairs_or_from_one_kind(grades):
    assert Agreement("ann", "bo", grades).kappa is None
