"""Search and look-ups, through the real collector and tweepy."""

import time

import pytest
from django.utils import timezone

from ingestion.models import Account, Gap, HeadStart, Post, Source
from ingestion.posts.citing import cite
from ingestion.posts.expiry import drop_unchecked_text
from newsrooms.local.standins.x import SEARCH_PATH, STREAM_PATH
from tests.collecting.running import calls_to, collector, in_state, listen_for, stored, texts
from tests.factories import DAY, HOUR, MINUTE, eventually, make_article

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def source(x):
    listen_for("ferry strike")
    return Source.objects.create(network="x", url=x.url, token=x.token)


def post_many(x, count, ago):
    for number in range(count):
        x.post(f"Ferry strike {number}", at=timezone.now() - ago)


def test_a_gap_in_the_stream_is_filled_by_search(x):
    Source.objects.update(heard_until=timezone.now() - HOUR)
    x.post("Ferry strike, before the gap", at=timezone.now() - 2 * HOUR)
    post_many(x, 35, 30 * MINUTE)
    with collector():
        eventually(Gap.objects.filter(search="complete").exists)
    assert Post.objects.count() == x.billed == Source.objects.get().billed_posts == 35
    assert timezone.now() - Post.objects.latest("created_at").created_at > 29 * MINUTE


def test_a_gap_too_dear_to_fill_is_filled_in_part(x):
    Source.objects.update(heard_until=timezone.now() - HOUR)
    post_many(x, 500, 30 * MINUTE)
    with collector():
        eventually(Gap.objects.filter(search="partial").exists)
    assert 90 <= Post.objects.count() == x.billed <= 125


def test_a_new_article_gets_one_small_search_for_a_head_start(x):
    post_many(x, 30, 5 * HOUR)
    make_article(at=timezone.now())
    with collector():
        eventually(HeadStart.objects.exists)
    with collector():
        time.sleep(0.5)
    up_to_now = [call for call in calls_to(x, SEARCH_PATH) if "end_time" not in call.query]
    assert (Post.objects.count(), len(up_to_now)) == (10, 1)


def test_a_plan_without_the_stream_is_served_by_search(x):
    Source.objects.update(search_only=True)
    with collector():
        in_state("collecting")
        x.post("A ferry strike")
        eventually(lambda: stored("A ferry strike"))
    assert (calls_to(x, STREAM_PATH), x.rules) == ([], [])


def test_search_alone_stops_at_the_budget_and_records_the_gap(x):
    Source.objects.update(search_only=True, heard_until=timezone.now() - HOUR)
    post_many(x, 500, MINUTE)
    with collector():
        limited = in_state("limited")
    assert Post.objects.count() == x.billed == limited.billed_posts <= 125
    assert Gap.objects.get().cause == "budget"


def test_cited_posts_are_rechecked_and_the_others_lose_their_text(x):
    Source.objects.update(daily_post_limit=10_000)
    with collector():
        for name in ("cited", "deleted", "uncited"):
            eventually(lambda: x.is_connected)
            x.post(f"Ferry strike {name}", name)
        eventually(lambda: Post.objects.count() == 3)
        cited, deleted, _ = Post.objects.order_by("external_id")
        del x.tweets[deleted.external_id]
        cite([cited.pk, deleted.pk], "article 1", timezone.now())
        Post.objects.update(stored_at=timezone.now() - DAY)
        eventually(lambda: Post.objects.exclude(checked_at=None).exists())
        eventually(Account.objects.filter(handle="cited").exists)
    assert drop_unchecked_text(timezone.now()) == 1
    assert texts() == ["", "Ferry strike cited"]
    assert 3 < x.billed <= Source.objects.get().billed_posts


def test_a_phrase_that_search_refuses_spoils_no_other(x):
    listen_for("ferry strike", "flood barrier", "cup final")
    x.refused_words = {"flood"}
    Source.objects.update(heard_until=timezone.now() - HOUR)
    post_many(x, 5, MINUTE)
    with collector():
        eventually(Gap.objects.exclude(search="").exists)
    assert Post.objects.count() == x.billed == 5
