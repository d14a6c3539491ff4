import re

import pytest
from django.urls import reverse
from django.utils import timezone

from ingestion.models import Article, Feed, Hashtag, ListedAccount, Outlet, Post, Source
from linking.reaction.models import Reaction
from newsrooms.alerts.watching import watch
from newsrooms.desk.admin.articles import ArticleAdmin
from tests.desk import url
from tests.factories import (
    DAY,
    FERRY_TALK,
    HEADLINE,
    HOUR,
    MINUTE,
    make_article,
    make_posts,
    rank_due,
    tags_of,
)
from tests.label_factories import make_label
from tests.reaction_factories import sharing

pytestmark = pytest.mark.django_db


@pytest.fixture
def now():
    return timezone.now()


@pytest.fixture
def article(now):
    for number, text in enumerate(FERRY_TALK):
        make_posts(text, at=now - 2 * HOUR, network="bluesky", author_id=f"did:plc:p{number}")
    article = make_article(at=now - HOUR, section="Transport")
    rank_due(now)
    return article


def listed(client, **filters):
    return [row.article.headline for row in client.get("/admin/", filters).context["rows"]]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [HEADLINE, "Roof mended"]),
        ({"order": "newest"}, ["Roof mended", HEADLINE]),
        ({"outlet": "rivals"}, ["Their scoop"]),
        ({"outlet": "all", "q": "SCOOP"}, ["Their scoop"]),
        ({"section": "Transport"}, [HEADLINE]),
        ({"q": "#ferryStrike"}, [HEADLINE]),
        ({"outlet": "9" * 30, "order": "x", "page": "y", "q": "\0"}, [HEADLINE, "Roof mended"]),
    ],
)
def test_now_is_filtered_and_ordered(admin_client, article, now, filters, expected):
    make_article("Roof mended", ["roof", "mended"], at=now - MINUTE)
    make_article("Last week", ["last", "week"], at=now - 7 * DAY)
    rival = make_article("Their scoop", ["scoop"], at=now - MINUTE, url="https://rival.example/1")
    Outlet.objects.filter(pk=rival.outlet_id).update(is_ours=False)
    sharing(article, 6, end=now)
    watch(now)
    assert listed(admin_client, **filters) == expected


def test_an_old_reaction_is_not_shown_as_the_present(admin_client, article, now):
    sharing(article, 6, end=now)
    watch(now)
    assert "<b>6</b> sharing" in admin_client.get("/admin/").text
    Reaction.objects.update(end=now - HOUR)
    assert "Not measured" in admin_client.get("/admin/").text


def test_an_archive_shows_its_latest_articles(admin_client, now):
    make_article(at=now - 400 * DAY)
    assert listed(admin_client) == [HEADLINE]


def test_set_up_saves_nothing_until_all_of_it_is_right(admin_client, site):
    form = {"site": site.feed_url, "network": "x"}
    assert "bearer token." in admin_client.post(reverse("set_up"), form).text
    assert not Feed.objects.exists()
    admin_client.post(reverse("set_up"), form | {"network": "bluesky", "token": "for-x"})
    assert list(Source.objects.values_list("network", "token")) == [("bluesky", "")]


@pytest.mark.parametrize("typed", ["", "two words", "#a,#b", "#123", "<b>", "a\0b", "x" * 101])
def test_what_is_not_a_hashtag_is_refused(admin_client, article, typed):
    form = {"tag": typed, "verdict": "pin"}
    page = admin_client.post(reverse("correct_tag", args=[article.pk]), form, follow=True)
    assert "Give one hashtag" in page.text
    assert not article.overrides.exists()


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("ferry", "One word alone"), ("the, ferry", "too common"), ("a b " * 40, "Put commas")],
)
def test_keywords_that_cannot_work_are_refused(admin_client, article, typed, cause):
    address = reverse("correct_keywords", args=[article.pk])
    assert cause in admin_client.post(address, {"keywords": typed}, follow=True).text
    assert article.keywords.count() == 3


def test_a_blocked_tag_cannot_be_pinned_and_is_unblocked_from_the_list(admin_client, article):
    tag = Hashtag.objects.get(name="ferrystrike")
    reply = admin_client.post(reverse("block_tag", args=[tag.pk]), {"next": "//elsewhere.example"})
    assert reply.url == url(Hashtag, "change", tag.pk)
    form = {"tag": "#FerryStrike", "verdict": "pin"}
    page = admin_client.post(reverse("correct_tag", args=[article.pk]), form, follow=True)
    assert ("Unblock it on its own page" in page.text, tags_of(article)) == (True, [])
    admin_client.post(
        "/admin/linking/blockedtag/", {"action": "unblock", "_selected_action": tag.pk}
    )
    assert tags_of(article) == ["ferrystrike"]


def test_a_blocked_accounts_posts_leave_the_page_at_once(admin_client, article):
    post = Post.objects.get(pk=article.pairs.first().example_ids[0])
    page = url(Article, "change", article.pk)
    assert post.text in admin_client.get(page).text
    admin_client.post(reverse("block_account", args=[post.pk]))
    assert post.text not in admin_client.get(page).text
    assert ListedAccount.objects.get().author_id == post.author_id


def test_a_tag_links_to_its_live_conversation(admin_client, article, site):
    Source.objects.create(network="mastodon", url=site.url)
    tag = Hashtag.objects.get(name="ferrystrike")
    on_article = admin_client.get(url(Article, "change", article.pk)).text
    on_its_page = admin_client.get(url(Hashtag, "change", tag.pk)).text
    assert "https://bsky.app/hashtag/FerryStrike" in on_article
    assert f"{site.url}/tags/FerryStrike" not in on_article  # it was not seen there
    assert f"{site.url}/tags/FerryStrike" in on_its_page


def test_a_list_that_is_not_counted_offers_only_what_is_there(admin_client, article, monkeypatch):
    def page(**query):
        return admin_client.get(url(Article, "changelist"), query).text

    assert not {"Previous", "Next"} & set(re.findall(r">(\w+)</a>", page()))
    monkeypatch.setattr(ArticleAdmin, "list_per_page", 1)
    assert 'href="?q=ferry&amp;p=2">Next' in page(q="ferry")
    assert not re.search(r"Select all \d", page())
    assert "That was all" in page(p=2)


def test_an_account_is_listed_under_the_network_that_we_listen_to(admin_client, site):
    Source.objects.create(network="mastodon", url=site.url)
    assert 'value="mastodon" selected' in admin_client.get(url(ListedAccount, "add")).text


def test_history_has_only_its_own_pages(admin_client, article):
    page = admin_client.get(url(Article, "history", article.pk))
    assert page.context["action_list"].paginator.num_pages == 1


def test_a_repost_does_not_pass_for_its_authors_words(admin_client, now):
    make_posts("Whale ahoy", at=now, network="bluesky", repost_of="at://did:plc:a/post/1")
    assert "Reposted:</b> Whale ahoy" in admin_client.get(url(Post, "changelist")).text


def test_deleting_says_what_would_be_lost_and_no_more(admin_client, article):
    make_label(article, "ferrystrike", 2)
    page = admin_client.get(url(Article, "delete", article.pk))
    assert dict(page.context["model_count"]) == {"articles": 1, "labels": 1}
    page = admin_client.post(url(Outlet, "delete", article.outlet_id), {"post": "yes"})
    assert page.context["protected"] == ["1 article"]


def test_a_wrong_address_leads_back_to_the_desk(admin_client):
    page = admin_client.get("/admin/nothing/")
    assert (page.status_code, "Go to the desk" in page.text) == (404, True)
