import random
from dataclasses import replace
from datetime import date
from io import StringIO

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connection
from sklearn import metrics

from ingestion.base.leases import LEASE_TIME, MOST_ATTEMPTS
from ingestion.models import Post
from labeling.evaluation.cases import Case, gather_cases
from labeling.evaluation.contenders import View
from labeling.evaluation.experiments import large, medium, small
from labeling.evaluation.metrics import Outcomes, mean_of, ndcg, pair_metrics
from labeling.evaluation.models import Record, Recording
from labeling.evaluation.recording import is_sampled, keep_records, unrecorded
from labeling.models import Origin
from labeling.shortage import TooFewLabelsError
from newsrooms.health.setbacks import everything_set_aside, latest_set_aside, try_again
from tests.factories import DAY, FERRY_TALK, NOW, make_article, make_posts, rank_due
from tests.label_factories import make_label

CLASSIFIERS = ("Logistic regression", "Perceptron", "Nearest neighbours")


def case(number, day=1, **fields):
    """Only "apt" is relevant. It has the highest cosine, and four tags are commoner."""
    chance = random.Random(number)

    def features(frequency, cosine):
        noise = {name: chance.random() for name in ("global_frequency", "global_cosine")}
        return {"local_frequency": frequency, "local_cosine": cosine + chance.random() / 10} | noise

    bag = {"apt": features(0.1, 0.8)} | {f"loud{n}": features(0.5 + n / 10, 0.1) for n in range(4)}
    grades = dict.fromkeys(bag, 0) | {"apt": 2}
    view = View(bag, [("apt", 0.9, True), ("elsewhere", 0.8, True)])
    return Case(number, date(2026, 6, day), view, grades=grades, **fields)


def values(result, metric):
    return {name: one[metric] and one[metric].value for name, one in result.figures.items()}


def test_metrics_agree_with_scikit_learns_and_lie_within_their_intervals():
    chance = np.random.default_rng(1)
    relevant = chance.random(200) < 0.4
    scores = (relevant * 0.3 + chance.random(200)).round(1)
    found = pair_metrics(Outcomes(relevant, scores > 0.7, scores), [n // 4 for n in range(200)])
    expected = {
        "Accuracy": metrics.accuracy_score(relevant, scores > 0.7),
        "Precision": metrics.precision_score(relevant, scores > 0.7),
        "Recall": metrics.recall_score(relevant, scores > 0.7),
        "F1": metrics.f1_score(relevant, scores > 0.7),
        "AUC": metrics.roc_auc_score(relevant, scores),
    }
    assert {name: one.value for name, one in found.items()} == pytest.approx(expected)
    assert all(one.low < one.value < one.high < one.low + 0.3 for one in found.values())


def test_ndcg_and_t_intervals_are_the_papers():
    assert ndcg([1, 0, 2, 2], [2, 1, 0]) == pytest.approx((1 + 3 / 2) / (3 + 1 / np.log2(3)))
    assert mean_of([1, 0] * 5) == pytest.approx((0.5, 0.123, 0.877), abs=0.001)
    assert mean_of([1] * 10) == pytest.approx((1, 0.7, 1))
    assert mean_of([1] * 4) is None


def test_small_trains_on_one_day_and_tests_on_a_later_one():
    cases = [case(n, day=1) for n in range(12)] + [case(n, day=3) for n in range(20, 28)]
    result = small([*cases, case(50, day=2)])
    assert "60 pairs of 2026-06-01, tested on 40 of 2026-06-03" in result.design
    assert values(result, "Precision") == pytest.approx(
        {"Local frequency": 0, "Local cosine": 1 / 3, "Shipped ranker": 1}
        | dict.fromkeys(CLASSIFIERS, 1)
    )
    assert values(result, "Precision@1")["Local frequency"] == 0


def test_a_baselines_first_three_count_the_unlabelled_tags_too():
    cases = [replace(case(n, 1 + n % 2), grades={"apt": 2, "loud0": 0}) for n in range(40)]
    assert values(small(cases), "Recall")["Local frequency"] == 0


def test_medium_is_tested_on_the_features_without_the_linking_posts():
    def linked(number):
        one = case(number, readers_tags=frozenset({"apt", "gone"}))
        faint = {"apt": one.view.bag["loud0"]} if number % 2 else one.view.bag
        return replace(one, view_without_links=View(faint, []))

    result = medium([case(n) for n in range(10)] + [linked(n) for n in range(20, 32)])
    assert "Trained on 98 pairs. 12 of the 24 tags" in result.design
    assert values(result, "Recall")["Logistic regression"] == 0.5


def test_large_is_judged_on_a_random_sample_that_it_was_not_trained_on():
    readers = replace(case(99, readers_tags=frozenset({"apt"})), grades={})
    sample = [case(n, is_sampled=True) for n in range(20, 30)]
    silent = [Case(n, date(2026, 6, 1), View({}, []), is_sampled=True) for n in range(30, 40)]
    result = large([*(case(n) for n in range(10)), readers, *sample, *silent])
    assert "Trained on 51 pairs, judged on 10" in result.design
    shipped = {name: one.value for name, one in result.figures["Shipped ranker"].items()}
    assert shipped == {
        "Precision": 0.5,
        "Precision@1": 1,
        "NDCG@3": 1,
        "Tagged": 0.5,
        "Unjudged": 0.5,
    }


@pytest.mark.parametrize(
    ("experiment", "cases", "message"),
    [
        (small, [case(n) for n in range(9)], "of another day"),
        (small, [case(n, 1 + n // 8) for n in range(13)], "Label 5 more pairs .* of 2026-06-02"),
        (medium, [case(n) for n in range(9)], "It takes 10 more"),
        (large, [case(n, is_audited=n < 3) for n in range(20)], "of 7 more articles"),
    ],
)
def test_too_few_labels_gives_a_message(experiment, cases, message):
    with pytest.raises(TooFewLabelsError, match=message):
        experiment(cases)


@pytest.fixture
def article(db):
    article = make_article()
    make_posts(*FERRY_TALK)
    for tag in ("FerryStrike", "HarbourStrike"):
        make_posts(f"Ferry strike at the harbour #{tag}", links=[article.url], external_id=tag)
    make_posts("Ferry strike at the harbour #HarbourStrike", repost_of="HarbourStrike")
    make_label(article, "ferrystrike", 2)
    make_label(article, "harbourstrike", 1, who="", origin=Origin.READER)
    make_label(article, "unheard", 0)
    return article


def test_a_record_outlives_the_posts_and_has_a_view_without_the_linking_ones(article):
    rank_due()
    keep_records(NOW)
    assert not Record.objects.exists()  # it is still current
    rank_due(NOW + DAY)
    keep_records(NOW + DAY)
    Post.objects.all().delete()
    book = gather_cases(NOW + 30 * DAY)
    (one,) = book.cases
    assert (book.pairs, book.without_record, book.outside_bag) == (3, 0, 1)
    assert (one.grades, one.readers_tags) == ({"ferrystrike": 2, "unheard": 0}, {"harbourstrike"})
    assert "harbourstrike" in one.view.bag.keys() & {tag for tag, *_ in one.view.shipped}
    hidden = one.view_without_links
    assert hidden.bag.keys() == {"ferrystrike", "baking"}
    assert "harbourstrike" not in {tag for tag, *_ in hidden.shipped}
    assert hidden.bag["ferrystrike"]["local_cosine"] < one.view.bag["ferrystrike"]["local_cosine"]


@pytest.fixture
def unrecordable(transactional_db, article):
    """A real refusal, so outside a transaction as the task is."""
    alter = "ALTER TABLE labeling_record {} CONSTRAINT poison".format
    with connection.cursor() as cursor:
        cursor.execute(f"{alter('ADD')} CHECK (article_id <> %s)", [article.pk])
        yield article
        cursor.execute(alter("DROP"))


def test_an_article_that_cannot_be_recorded_is_set_aside_and_spares_the_next(unrecordable):
    make_label(later := make_article("Ferry strike ends"), "ferrystrike", 2)
    rank_due(NOW + DAY)
    for turn in range(MOST_ATTEMPTS + 3):
        keep_records(NOW + DAY + LEASE_TIME * turn)
    assert [record.article for record in Record.objects.all()] == [later]
    (listed,) = latest_set_aside()
    assert (listed.name, listed.setback.attempts) == (str(unrecordable), MOST_ATTEMPTS)

    assert try_again(everything_set_aside(), NOW + 2 * DAY) == 1
    assert Recording.objects.get().record_at == NOW + 2 * DAY


def test_evaluate_says_what_it_left_out_once_posts_have_expired(article):
    rank_due(NOW + DAY)  # long before today
    call_command("evaluate", stdout=(out := StringIO()))
    assert "its posts expired first: 3" in out.getvalue()
    assert out.getvalue().count("Too few labels.") == 3


def test_the_same_three_in_twenty_unlabelled_articles_are_recorded_and_sampled(db):
    articles = [make_article(keywords=()) for _ in range(20)]
    rank_due(ranker="paper")
    sampled = [one for one in articles if is_sampled(one.pk)]
    assert len(sampled) == 3
    assert list(unrecorded(NOW)) == sampled
