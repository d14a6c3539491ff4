import pytest

from ingestion.models import Source
from linking.models import Ranking
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HOUR,
    NOW,
    make_article,
    make_posts,
    rank_due,
)

pytestmark = pytest.mark.django_db

UNTAGGED = [f"Ferry strike. {text}" for text in FERRY_VOICES]


def silence(now=NOW, **article):
    make_article(**article)
    rank_due(now)
    return Ranking.objects.get().silence


def test_a_recommendation_needs_no_excuse():
    make_posts(*FERRY_TALK)
    assert silence() == ""


@pytest.mark.parametrize("keywords", [[], ["thing"]])
def test_no_usable_keywords(keywords):
    assert silence(headline="One more thing", keywords=keywords) == "no_keywords"


@pytest.mark.parametrize(
    ("state", "active", "expected"),
    [
        ("collecting", True, "no_conversation"),
        ("collecting", False, "no_source"),
        ("refused", True, "no_source"),
        ("limited", True, "no_source"),
    ],
)
def test_a_quiet_source_is_told_from_a_stopped_one(x, state, active, expected):
    Source.objects.create(network="x", url=x.url, state=state, is_active=active)
    make_posts("Sourdough rising nicely #baking", at=NOW - 3 * HOUR)
    assert silence() == expected


def test_an_archive_with_other_posts_had_no_conversation():
    make_posts("Sourdough rising nicely #baking", at=NOW - 3 * HOUR)
    assert silence(NOW + 9 * DAY) == "no_conversation"


def test_keywords_in_posts_on_other_subjects_are_no_conversation():
    make_posts(
        "Bryan Ferry sang all evening and the new ballads strike a chord with his fans",
        "My striker scored a sweet strike, then Coach Ferry bought pizza for the under tens",
    )
    assert silence() == "no_conversation"


def test_a_conversation_without_hashtags():
    make_posts(*UNTAGGED)
    assert silence() == "no_hashtags"


def test_a_conversation_whose_hashtags_do_not_fit():
    make_posts(*(f"{text} #news" for text in UNTAGGED))
    assert silence() == "no_fit"


def test_people_in_like_words_are_a_conversation_however_much_else_is_reposted():
    make_posts(
        "Harbour is chaos, ferry strike", "Ferry strike at the harbour, stuck", at=NOW - HOUR
    )
    make_posts(*["Ferry strike closes the harbour"] * 1100, repost_of="1")
    assert silence() == "no_hashtags"


def test_a_conversation_that_is_only_a_flood():
    make_posts(*(f"{text} #FerryStrike" for text in UNTAGGED * 2), author_id="1")
    assert silence() == "only_spam"
