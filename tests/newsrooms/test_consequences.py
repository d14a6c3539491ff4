"""What an editor or a CMS changes reaches everything that was worked out from it."""

import pytest
from django.urls import reverse
from django.utils import timezone

from ingestion.articles.pages import fetch_due_pages
from ingestion.models import Article, Post
from labeling.models import Label
from labeling.queues import Sitting, next_offers
from linking.models import Pair
from linking.overrides.editing import set_blocked, set_override
from linking.stories.editing import rename_story
from linking.stories.models import Profile, Story
from newsrooms.api.changes.recording import record_changes
from tests.api.calling import Api
from tests.desk import url
from tests.factories import DAY, FERRY_TALK, HEADLINE, HOUR, NOW, make_article, make_posts, rank_due
from tests.label_factories import hashtag, make_label, scored_article
from tests.linking.test_stories_missing import FARES, collected, open_leads, talk
from tests.story_factories import STRIKE, STRIKE_AGAIN, WHALE, give_tags, group_due, publish

pytestmark = pytest.mark.django_db


def test_a_blocked_tag_is_no_lead():
    collected(2, 3, 4)
    publish(FARES, at=NOW - 3 * DAY)
    talk("FerryStrike", 20)
    assert open_leads()
    set_blocked(hashtag("FerryStrike"), True, NOW)
    assert open_leads() == []


def test_a_blocked_tag_is_offered_to_no_labeler():
    make_label(scored_article({"slur": 0.6, "fine": 0.5}), "slur", 0, who="ann")
    set_blocked(hashtag("slur"), True, NOW)
    assert [offer.hashtag.name for offer in next_offers(Sitting("bob", "useful"), NOW)] == ["fine"]


def test_a_block_regroups_only_the_articles_that_showed_the_tag():
    shown, listed = make_article(), make_article()
    give_tags(shown, "broad")
    give_tags(listed, "one", "two", "three", "broad")
    set_override(listed, hashtag("one"), True, NOW)
    Profile.objects.update(group_at=None)
    set_blocked(hashtag("broad"), True, NOW)
    assert [profile.article for profile in Profile.objects.exclude(group_at=None)] == [shown]


def test_a_pin_that_is_undone_at_once_is_still_a_change():
    api, article = Api(), make_article()
    give_tags(article, "one")
    record_changes(NOW)
    cursor = api.get("changes/", cursor="latest").json()["cursor"]
    set_override(article, hashtag("oops"), True, NOW)
    set_override(article, hashtag("oops"), None, NOW)
    assert [change["type"] for change in api.results("changes/", cursor=cursor)] == [
        "article.changed"
    ]


def test_a_deleted_articles_headline_leaves_its_story(admin_client):
    first, _ = publish(STRIKE, at=NOW - 5 * HOUR), publish(STRIKE_AGAIN, "rival")
    alone = publish(WHALE)
    group_due()
    for article in (first, alone):
        admin_client.post(url(Article, "delete", article.pk), {"post": "yes"})
    assert [story.name for story in Story.objects.all()] == [STRIKE_AGAIN[0]]


def test_a_second_push_brings_its_body_and_language_for_good(site):
    cms, article = Api(can_write=True), {"url": f"{site.url}/a", "title": HEADLINE}
    cms.post("articles/", article | {"language": "fr"})
    cms.post("articles/", article | {"language": "en", "body": "The real text."})
    assert fetch_due_pages(timezone.now()) == 0
    assert Article.objects.values_list("body", "declared_language").get() == (
        "The real text.",
        "en",
    )


def test_keywords_are_refused_once_the_posts_have_expired(admin_client):
    then = timezone.now() - 10 * DAY
    make_posts(*FERRY_TALK, at=then)
    article = make_article(at=then)
    rank_due(then + DAY + HOUR)
    Post.objects.all().delete()
    address = reverse("correct_keywords", args=[article.pk])
    assert "have expired" in admin_client.post(address, {"keywords": "a1, b2"}, follow=True).text


@pytest.mark.parametrize("typed", ["#Walkout", "HARBOUR ferry", "http://www.lantern.example/a/"])
def test_all_articles_are_searched_by_tag_word_or_address(admin_client, typed):
    article = make_article(url="https://lantern.example/a")
    give_tags(article, "walkout")
    make_article("Something else")
    found = admin_client.get(url(Article, "changelist"), {"q": typed}).context["cl"].result_list
    assert list(found) == [article]


@pytest.mark.parametrize("typed", ["#Walkout", "HARBOUR ferry", "ferry #walkout"])
def test_stories_and_pairs_are_searched_by_their_articles(admin_client, typed):
    article, other = make_article(), make_article("Whale seen off the point", ["whale"])
    give_tags(article, "walkout")
    give_tags(other, "whale")
    group_due()
    for model, wanted in ((Story, article.membership.story), (Pair, article.pairs.get())):
        found = admin_client.get(url(model, "changelist"), {"q": typed}).context["cl"].result_list
        assert list(found) == [wanted]


def test_a_story_is_found_by_the_name_that_an_editor_gave_it(admin_client):
    article = make_article()
    group_due()
    rename_story(article.membership.story, "Rota dispute")
    found = admin_client.get(url(Story, "changelist"), {"q": "rota"}).context["cl"].result_list
    assert list(found) == [article.membership.story]


def test_a_filter_with_a_nul_is_refused(admin_client):
    assert admin_client.get(url(Label, "changelist"), {"origin__exact": "\0"}).status_code == 400
