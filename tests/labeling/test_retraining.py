from dataclasses import replace
from io import StringIO

import pytest
from django.contrib.auth.models import Permission
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from labeling.models import Origin
from labeling.shortage import TooFewLabelsError
from labeling.training.curve import live_curve
from labeling.training.retraining import retrain
from linking.corrections import Correction
from linking.rankers import METHODS, live_ranker, live_version
from linking.ranking import rank
from linking.scoring import rank_all_due_articles
from linking.subjects import subject_of
from linking.versions.models import RankerVersion
from linking.versions.switching import VersionError, make_live, set_threshold
from tests.factories import DAY, FERRY_TALK, HOUR, NOW, make_article, make_posts, rank_due, tags_of
from tests.label_factories import score_again
from tests.lesson_factories import HABITS, label_articles

pytestmark = pytest.mark.django_db


def url(view, *args):
    return reverse(f"admin:linking_rankerversion_{view}", args=args)


def train():
    call_command("train", stdout=(out := StringIO()))
    return out.getvalue()


def test_a_new_version_ranks_current_articles_again_and_rolling_back_restores_them():
    make_posts(*FERRY_TALK)
    article = make_article()
    rank_due()
    shipped = article.pairs.get(hashtag__name="ferrystrike").score
    old = label_articles(15, [("ferrystrike", 0.9, False), *HABITS])

    version = retrain("ann", NOW)
    rank_all_due_articles(NOW, live_ranker())
    pair = article.pairs.get(hashtag__name="ferrystrike")
    assert version == live_version()
    assert version.learned_from == [one.pk for one in old[:10]]
    assert pair.score < pair.shipped_score == shipped

    make_live(version.parent, NOW)
    rank_all_due_articles(NOW, live_ranker())
    assert article.pairs.get(hashtag__name="ferrystrike").score == shipped


def test_grades_teach_the_mark_of_specific_and_the_shipped_one_is_kept():
    make_posts(*FERRY_TALK)
    article = make_article()
    rank_due()
    for old in label_articles(15, [("ferrystrike", 0.9, True), *HABITS]):
        old.labels.filter(hashtag__name="ferrystrike").update(grade=1)
        score_again(old, {"ferrystrike": 0.9})
        old.pairs.update(features=old.labels.first().features)

    assert retrain("ann", NOW).is_live
    tag = rank(subject_of(article), NOW, live_ranker()).tags[0]
    stored = article.pairs.get(hashtag__name="ferrystrike")
    assert tag.specificity < tag.shipped_specificity == stored.shipped_specificity


def test_a_version_that_is_worse_on_later_articles_is_kept_but_can_never_go_live():
    label_articles(8)
    label_articles(4, [(tag, score, score > 0.7) for tag, score, _ in HABITS], NOW - DAY)
    said = train()
    assert "did not pass its test" in said
    assert "label more and retrain" in said
    assert live_ranker().correction == Correction()
    with pytest.raises(VersionError):
        make_live(RankerVersion.objects.get(kind="trained"), NOW)


def test_training_again_waits_for_new_labels_and_keeps_the_threshold():
    label_articles(12)
    set_threshold(0.6, "ann", NOW)
    first = retrain("ann", NOW)
    with pytest.raises(TooFewLabelsError, match="learned all that it can"):
        retrain("ann", NOW)
    label_articles(12, start=NOW - DAY)
    assert retrain("ann", NOW).parent == first
    assert (live_version().labels, live_ranker().method.threshold) == (64, 0.6)


def test_train_counts_the_labels_that_it_cannot_use_and_says_how_many_more():
    label_articles(5)
    label_articles(3, features={}, ranker="", features_version=None, shipped_score=None)
    label_articles(2, ranker="paper")
    label_articles(4, HABITS[:1], origin=Origin.READER)
    said = train()
    assert "20 by people, 4 from readers' posts" in said
    assert "12 on tags that the ranker had not scored, 8 with" in said
    assert "Label 10 more pairs." in said
    assert not RankerVersion.objects.exists()


def test_tries_with_too_few_labels_leave_no_gap_in_the_numbers():
    before = set_threshold(0.6, "ann", NOW).pk
    RankerVersion.objects.update(parent=None)
    RankerVersion.objects.all().delete()
    train()
    assert set_threshold(0.6, "ann", NOW).parent_id == before + 1


def test_a_version_is_not_used_with_another_ranker_or_other_features(settings, monkeypatch):
    label_articles(12)
    version = retrain("ann", NOW)
    settings.RANKER = "paper"
    assert live_ranker().correction == Correction()
    with pytest.raises(VersionError):
        make_live(version, NOW)
    settings.RANKER = "meaning"
    assert live_ranker().correction.relevance.tags["isle"] > 0
    monkeypatch.setitem(METHODS, "meaning", replace(METHODS["meaning"], features_version=2))
    assert live_ranker().correction == Correction()


def test_the_threshold_decides_what_is_recommended_and_leaves_settled_articles_alone():
    make_posts(*FERRY_TALK)
    article, settled = make_article(), make_article(at=NOW - 2 * DAY)
    rank_due()
    assert tags_of(article) == ["ferrystrike"]
    set_threshold(0.99, "ann", NOW)
    settled.refresh_from_db()
    assert settled.rank_at is None
    rank_all_due_articles(NOW, live_ranker())
    assert tags_of(article) == []


def test_the_plot_reads_neither_learned_articles_nor_editors_and_readers_labels():
    label_articles(12)
    retrain("ann", NOW)
    label_articles(2, origin=Origin.EDITOR, start=NOW - DAY)
    label_articles(2, origin=Origin.READER, start=NOW - HOUR)
    curve = live_curve(live_version())
    assert curve.labels == 16
    assert curve.shortage.startswith("Label 14 more pairs")


def test_the_buttons_need_a_post_and_the_permission_to_change(client, django_user_model):
    label_articles(12)
    version = set_threshold(0.6, "ann", timezone.now())
    user = django_user_model.objects.create_user("staff", is_staff=True)
    client.force_login(user)
    assert client.get(url("changelist")).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_rankerversion"))
    assert "Retrain</button>" not in client.get(url("changelist")).text
    actions = [url("retrain"), url("threshold"), url("restore", version.parent_id)]
    assert {client.post(action, {"threshold": 0.5}).status_code for action in actions} == {403}
    user.user_permissions.add(Permission.objects.get(codename="change_rankerversion"))
    assert {client.get(action).status_code for action in actions} == {405}
    assert live_version() == version
    assert "is live, and current articles" in client.post(url("retrain"), follow=True).text


@pytest.mark.parametrize("threshold", ["", "high", "nan", "0", "1", "75"])
def test_a_bad_threshold_is_refused_in_words(admin_client, threshold):
    page = admin_client.post(url("threshold"), {"threshold": threshold}, follow=True).text
    assert "The threshold must be" in page
    assert live_version().threshold == 0.75


def test_the_page_says_what_to_do_before_there_are_labels(admin_client):
    page = admin_client.post(url("retrain"), follow=True).text
    assert "Not trained. Label 30 more pairs" in page
    assert "too few labels to plot" in page
    assert "<svg viewBox" not in page
