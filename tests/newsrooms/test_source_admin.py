import re

import pytest
from django.utils import timezone

from ingestion.models import Account, Article, Gap, ListedAccount, Post, Pulse, Source, Throttle
from ingestion.posts.storing import store_posts
from tests.desk import url
from tests.factories import (
    DAY,
    FERRY_TALK,
    HOUR,
    NOW,
    incoming_post,
    make_article,
    make_posts,
    rank_due,
)
from tests.health.conftest import pulse

pytestmark = pytest.mark.django_db


def test_bluesky_is_suggested_and_needs_nothing_filled_in(admin_client):
    assert re.search(r'value="bluesky" selected', admin_client.get(url(Source, "add")).text)
    admin_client.post(url(Source, "add"), {"network": "bluesky", "is_active": "on"})
    assert Source.objects.get().is_active


@pytest.mark.parametrize(
    ("form", "message"),
    [
        ({"network": "mastodon"}, "needs a server"),
        ({"network": "mastodon", "url": "social.example"}, "Enter a full address"),
        ({"network": "mastodon", "url": "https://social.example/?access_token=1"}, "Leave the"),
        ({"network": "x"}, "bearer token"),
    ],
)
def test_a_source_that_could_not_work_says_why(admin_client, form, message):
    assert message in admin_client.post(url(Source, "add"), form).text
    assert not Source.objects.exists()


def test_a_source_shows_its_health_and_its_budget_in_dollars(admin_client):
    now = timezone.now()
    source = Source.objects.create(
        network="x",
        state="collecting",
        heard_until=now - 3 * HOUR,
        posts_per_minute=4321,
        billed_posts=250,
        billed_on=now.date(),
        last_error="X answered 503",
    )
    Gap.objects.create(source=source, start=now - HOUR, end=now, cause="budget")
    for page in (url(Source, "changelist"), url(Source, "change", source.pk)):
        text = admin_client.get(page).text
        for figure in ("Collecting", "3\xa0hours", "4,321", "$1.25 of $5.00", "X answered 503"):
            assert figure in text
    assert "Out of budget" in text


def test_a_dead_collector_is_not_mistaken_for_a_quiet_day(admin_client, feed):
    Source.objects.create(network="bluesky", state="collecting")
    pulse(timezone.now())
    assert "Collector: " not in admin_client.get("/admin/").text
    Pulse.objects.filter(process="collector").update(at=NOW)
    assert "Collector: It has done nothing" in admin_client.get("/admin/").text


def test_sources_are_paused_and_resumed_from_the_list(admin_client):
    source = Source.objects.create(network="bluesky", state="refused", heard_until=NOW)
    for action, is_active in (("pause", False), ("resume", True)):
        admin_client.post(
            url(Source, "changelist"), {"action": action, "_selected_action": source.pk}
        )
        assert Source.objects.filter(
            is_active=is_active, state="starting", heard_until=NOW
        ).exists()


def test_a_sensitive_post_is_folded_and_a_hidden_one_is_not_shown(admin_client):
    make_posts("Graphic scene", is_sensitive=True)
    make_posts("Suspended words")
    Post.objects.filter(is_sensitive=False).update(is_hidden=True)
    page = admin_client.get(url(Post, "changelist")).text
    assert re.search(r"<details[^>]*><summary>[^<]*</summary><p>Graphic scene", page)
    assert "Suspended words" not in page


def test_listing_posts_asks_for_their_handles_and_then_shows_them(admin_client):
    make_posts("Hello", network="bluesky", author_id="did:plc:ansa")
    make_posts("Would cost money", author_id="7")
    admin_client.get(url(Post, "changelist"))
    assert Account.objects.exclude(look_up_at=None).update(handle="ansa.example") == 1
    assert "@ansa.example" in admin_client.get(url(Post, "changelist")).text


def test_a_post_that_staff_delete_does_not_come_back(admin_client):
    post = incoming_post("Libel #tag")
    store_posts([post], NOW)
    admin_client.post(url(Post, "delete", Post.objects.get().pk), {"post": "yes"})
    assert (store_posts([post], NOW), Post.objects.count()) == (0, 0)


def test_an_articles_linking_posts_are_listed(admin_client):
    article = make_article()
    make_posts("Read this", links=[f"{article.url}?utm_source=x"])
    make_posts("Unrelated")
    page = admin_client.get(url(Post, "changelist"), {"links_to": article.pk}).text
    assert ("Read this" in page, "Unrelated" in page) == (True, False)


def test_listing_an_account_takes_effect_at_once_and_can_be_undone(admin_client):
    make_posts("Our own post", author_handle="Lantern")
    form = {"network": "x", "handle": "@Lantern", "reason": "ours"}
    admin_client.post(url(ListedAccount, "add"), form)
    assert Post.objects.get().weight == 0
    admin_client.post(url(ListedAccount, "delete", ListedAccount.objects.get().pk), {"post": "yes"})
    assert Post.objects.get().weight == 1


def test_a_sampled_articles_counts_say_at_least(admin_client):
    page = url(Article, "change", make_article().pk)
    make_posts(*FERRY_TALK)
    rank_due()
    assert "at least" not in admin_client.get(page).text
    Throttle.objects.create(
        phrase="ferry strike", percent=5, posts_per_hour=9, start=NOW, end=NOW + DAY
    )
    assert "at least 4 people" in admin_client.get(page).text
