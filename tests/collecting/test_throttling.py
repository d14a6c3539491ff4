from datetime import timedelta

import pytest
from django.utils import timezone

from ingestion.articles.phrases import refresh_phrases
from ingestion.collecting.throttling import review_phrases, wanted_phrases
from ingestion.models import Source, Throttle
from linking.models import Ranking
from tests.collecting.running import collector
from tests.factories import DAY, FERRY_TALK, NOW, eventually, make_article, make_posts, rank_due

pytestmark = pytest.mark.django_db

BOWLING = "Bowled a strike in the tenth frame, and Bryan Ferry was on the jukebox all night"
SECOND = timedelta(seconds=1)


def flood(text, count=60, end=NOW):
    for number in range(count):
        make_posts(f"{text} {number}", at=end - number * SECOND)


@pytest.fixture(autouse=True)
def article():
    Source.objects.create(network="x", token="t", is_active=True)
    article = make_article()
    refresh_phrases(NOW)
    return article


def test_a_costly_phrase_that_is_off_topic_is_dropped_for_a_while():
    flood(BOWLING)
    assert review_phrases(NOW) == 1
    refresh_phrases(NOW)
    assert wanted_phrases(NOW) == {"ferry harbour": 100, "strike harbour": 100}
    refresh_phrases(NOW + DAY * 0.6)
    assert "ferry strike" in wanted_phrases(NOW + DAY * 0.6)


def test_one_that_is_on_topic_is_sampled_and_its_counts_marked(article):
    flood(FERRY_TALK[2])
    assert (review_phrases(NOW), review_phrases(NOW + SECOND)) == (1, 0)
    assert wanted_phrases(NOW)["ferry strike"] == 1
    assert 2400 < Throttle.objects.get().posts_per_hour < 3600
    rank_due()
    assert Ranking.objects.get().is_sampled


def test_a_phrase_within_its_share_is_left_alone():
    Source.objects.update(daily_post_limit=100_000)
    flood(BOWLING)
    assert review_phrases(NOW) == 0
    rank_due()
    assert not Ranking.objects.get().is_sampled


def test_posts_from_free_networks_cost_nothing():
    make_posts(*[BOWLING] * 60, network="bluesky")
    assert review_phrases(NOW) == 0


@pytest.mark.django_db(transaction=True)
def test_a_sampled_phrase_gets_a_rule_of_its_own(x):
    Source.objects.update(url=x.url, token=x.token)
    now = timezone.now()
    Throttle.objects.create(
        phrase="ferry strike", percent=10, posts_per_hour=1, start=now, end=now + DAY
    )
    with collector():
        eventually(lambda: x.is_connected)
        assert sum(x.post("Ferry strike") for _ in range(100)) == 10
        assert x.post("Ferry in the harbour")


def test_time_that_the_stream_was_closed_does_not_make_a_phrase_look_cheap():
    for hours in range(2):
        flood(FERRY_TALK[2], 12, NOW - hours * DAY / 24)
    review_phrases(NOW)
    assert wanted_phrases(NOW)["ferry strike"] == 1


def test_a_phrase_too_costly_even_at_one_percent_rests_between_spells():
    for moment in (NOW, NOW + 100 * SECOND):
        flood(FERRY_TALK[2], end=moment)
        review_phrases(moment)
    percents = [wanted_phrases(NOW + hours * DAY / 24).get("ferry strike") for hours in (1, 3, 5)]
    assert percents == [None, 1, 100]
