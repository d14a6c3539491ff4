import pytest
from django.contrib.auth.models import User

from labeling.agreed import agreed_examples
from labeling.models import Label
from labeling.verdicts import rule_on
from tests.factories import FERRY_TALK, MINUTE, NOW, make_article, make_posts, rank_due, tags_of
from tests.label_factories import hashtag, make_label

pytestmark = pytest.mark.django_db

CASES = {
    "one labeler is enough": ([("ann", "labeler", 2)], [2]),
    "specific and general agree": ([("ann", "labeler", 2), ("bo", "labeler", 1)], [1]),
    "a dispute is left out": ([("ann", "labeler", 1), ("bo", "editor", 0)], []),
    "until it is settled": (
        [("ann", "labeler", 1), ("ann", "settlement", 0), ("bo", "labeler", 2)],
        [0],
    ),
    "a person's last word counts": ([("ann", "labeler", 2), ("ann", "editor", 0)], [0]),
    "people outrank readers": ([("ann", "import", 0), ("", "reader", 1)], [0]),
    "readers count alone": ([("", "reader", 1)], [1]),
}


@pytest.mark.parametrize(("labels", "grades"), CASES.values(), ids=CASES)
def test_agreed_grade(labels, grades):
    article = make_article()
    for turn, (who, origin, grade) in enumerate(labels):
        make_label(article, "ferry", grade, who, origin, NOW + turn * MINUTE)
    assert [example.grade for example in agreed_examples()] == grades


def test_an_example_takes_features_from_any_label_that_has_them():
    article = make_article()
    make_label(article, "ferry", 1, "", "reader", features={"a": 0.5}, shipped_score=0.4)
    make_label(article, "ferry", 2, queue="audit")
    (example,) = agreed_examples()
    assert (example.features, example.shipped_score) == ({"a": 0.5}, 0.4)
    assert (example.is_audit, example.by_readers) == (True, False)


def test_the_last_ruling_is_the_editors_label():
    ann, bo = User.objects.create(username="ann"), User.objects.create(username="bo")
    article = make_article()
    make_posts(*FERRY_TALK)
    rank_due()
    pair = article.pairs.get(hashtag__name="ferrystrike")

    rule_on(article, pair.hashtag, True, ann, NOW)
    rule_on(article, pair.hashtag, False, bo, NOW)
    bo.delete()
    label = Label.objects.get()
    assert (label.who, label.grade, label.origin, tags_of(article)) == ("bo", 0, "editor", [])
    assert (label.features, label.shipped_score) == (pair.features, pair.shipped_score)
    assert (label.ranker, label.features_version) == ("meaning", 1)

    rule_on(article, pair.hashtag, None, ann, NOW)
    assert not Label.objects.exists()


def test_a_tag_that_an_editor_added_has_no_snapshot():
    rule_on(make_article(), hashtag("Boats"), True, User(username="ann"), NOW)
    label = Label.objects.get()
    assert (label.grade, label.features, label.shipped_score, label.ranker) == (2, {}, None, "")
