import re

import pytest
from django.contrib import admin
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from ingestion.articles.phrases import refresh_phrases
from ingestion.models import Article, Feed, Gap, Hashtag, ListedAccount, Post, Source, Throttle
from linking.overrides.editing import set_blocked
from linking.stories.editing import add_article
from linking.stories.models import Lead
from linking.versions.models import RankerVersion
from linking.versions.switching import set_threshold
from newsrooms.alerts.models import Alert, Channel, Rule
from newsrooms.api.models import Token
from newsrooms.people.roles import Role, give_role
from tests.desk import HOSTILE, staff_client, url
from tests.factories import FERRY_TALK, HEADLINE, NOW, make_article, make_posts, rank_due
from tests.label_factories import make_label
from tests.story_factories import give_tags, group_due

pytestmark = pytest.mark.django_db

SECRET = "very-secret-token"
WITHOUT_ROW_PAGES = (Lead, RankerVersion)
MODELS = [model for model in admin.site._registry if model not in WITHOUT_ROW_PAGES]


@pytest.fixture
def source(x):
    return Source.objects.create(network="x", url=x.url, token=SECRET, last_error=HOSTILE)


@pytest.fixture
def newsroom(feed, source):
    Feed.objects.update(title=HOSTILE, last_error=HOSTILE, failures=1)
    make_posts(f"Ferry strike {HOSTILE} #FerryStrike", *FERRY_TALK)
    make_article(f"{HEADLINE} {HOSTILE}", summary=HOSTILE, body=HOSTILE, section=HOSTILE)
    rank_due()
    group_due()
    refresh_phrases(NOW)
    Token(name=HOSTILE).issue()
    make_label(Article.objects.first(), "ferrystrike", 2, who=HOSTILE)
    set_blocked(Hashtag.objects.get(name="baking"), True, NOW)
    rule = Rule.objects.create(name=HOSTILE)
    figures = {"people": 20, "multiple": 5, "raised_at": NOW, "last_surged_at": NOW}
    Alert.objects.create(rule=rule, kind="sharing", article=Article.objects.first(), **figures)
    channel = Channel.objects.create(name=HOSTILE, address=SECRET, signing_secret=SECRET)
    channel.deliveries.create(kind="test", first_due_at=NOW)
    ListedAccount.objects.create(network="x", handle=HOSTILE)
    Gap.objects.create(source=source, start=NOW, end=NOW, cause="outage")
    Throttle.objects.create(phrase=HOSTILE, percent=5, posts_per_hour=900, start=NOW, end=NOW)


@pytest.mark.parametrize("model", MODELS)
def test_every_page_opens_for_staff_only_and_keeps_text_as_text(
    admin_client, client, newsroom, model
):
    listing = url(model, "changelist")
    for page in (listing, f"{listing}?q=ferry", url(model, "change", model.objects.first().pk)):
        response = admin_client.get(page)
        assert response.status_code == 200
        assert HOSTILE not in response.text
        assert SECRET not in response.text
        assert client.get(page).status_code == 302


def add_a_row_to_every_list(number):
    name = f"name{number}"
    make_posts(f"Ferry strike #{name}", f"Another ferry strike #other{name}")
    article = make_article(keywords=["ferry", "strike", name], url=f"https://{name}.example/1")
    give_tags(make_article(f"All about {name}", [name, "other"]), name, f"other{name}")
    Feed.objects.create(outlet=article.outlet, url=f"https://{name}.example/rss")
    source = Source.objects.create(network="mastodon", url=f"https://{name}.example")
    Gap.objects.create(source=source, start=NOW, end=NOW, cause="outage")
    Throttle.objects.create(phrase=name, percent=5, posts_per_hour=900, start=NOW, end=NOW)
    ListedAccount.objects.create(network="x", handle=name)
    set_blocked(Hashtag.objects.get(name=f"other{name}"), True, NOW)
    make_label(article, name, 1, who=name)
    set_threshold(0.7 + number / 100, name, NOW)
    figures = {"people": 20, "multiple": 5, "raised_at": NOW, "last_surged_at": NOW}
    rule = Rule.objects.create(name=name)
    alert = Alert.objects.create(rule=rule, kind="sharing", article=article, **figures)
    Channel.objects.create(name=name).deliveries.create(kind="alert", alert=alert, first_due_at=NOW)
    Token(name=name).issue()
    give_role(User.objects.create_user(name), Role.EDITOR)


def test_no_lists_queries_grow_with_its_rows(admin_client, newsroom):
    def rows_and_queries(more):
        for number in more:
            add_a_row_to_every_list(number)
        rank_due()
        group_due()
        add_article(make_article("A story by itself", []), None)
        refresh_phrases(NOW)
        queries = {}
        for page in ("/admin/", *(url(model, "changelist") for model in MODELS)):
            admin_client.get(page)  # the first visit fills caches
            with CaptureQueriesContext(connection) as captured:
                assert admin_client.get(page).status_code == 200
            queries[page] = len(captured)
        return {model: model.objects.count() for model in MODELS}, queries

    few_rows, few_queries = rows_and_queries([0])
    more_rows, more_queries = rows_and_queries([1, 2, 3])
    assert [model for model in MODELS if more_rows[model] <= few_rows[model]] == []
    assert more_queries == few_queries


def test_the_home_page_shows_ranked_hashtags_and_trouble(admin_client, newsroom):
    page = admin_client.get("/", follow=True).text
    assert re.search(r"desk-recommended[^>]*>#FerryStrike", page)
    assert "Health</a>" in page
    assert HOSTILE not in page


def test_an_articles_page_explains_its_tags_and_shows_posts_only_to_those_who_may_see_them(
    admin_client, client, django_user_model, newsroom
):
    page = url(Article, "change", Article.objects.get().pk)
    full = admin_client.get(page).text
    limited = staff_client(client, django_user_model, "view_article").get(page).text
    for text in (full, limited):
        assert "5 people" in text
        assert "The headline or summary names it." in text
    assert (full.count("<blockquote") >= 3, "<blockquote" in limited) == (True, False)


def test_the_home_page_says_why_an_article_has_no_tag(admin_client):
    make_article()
    rank_due()
    assert "No source was running" in admin_client.get("/admin/").text


def test_an_empty_newsroom_says_what_to_do(admin_client):
    assert reverse("set_up") in admin_client.get("/admin/").text


def test_the_home_page_shows_nothing_without_permission(client, django_user_model, newsroom):
    page = staff_client(client, django_user_model).get("/admin/").text
    assert "Ask an administrator" in page
    assert "Ferry" not in page


def test_poll_now(admin_client, feed):
    Feed.objects.update(poll_at=None)
    admin_client.post(url(Feed, "changelist"), {"action": "poll_now", "_selected_action": feed.pk})
    assert Feed.objects.get().poll_at


def test_a_saved_token_is_kept_but_never_sent_to_a_new_address(admin_client, source):
    page = url(Source, "change", source.pk)
    form = {"network": "x", "url": source.url, "daily_post_limit": 50, "token": ""}
    admin_client.post(page, form)
    moved = admin_client.post(page, form | {"url": f"{source.url}/elsewhere"})
    assert "bearer token" in str(moved.context["errors"])
    saved = Source.objects.get()
    assert (saved.token, saved.url, saved.daily_post_limit) == (SECRET, source.url, 50)


def test_a_viewer_can_neither_see_nor_guess_a_token(client, django_user_model, source):
    viewer = staff_client(client, django_user_model, "view_source")
    page = viewer.get(url(Source, "change", source.pk))
    assert page.status_code == 200
    assert SECRET not in page.text
    assert viewer.get(url(Source, "changelist"), {"token__startswith": "v"}).status_code == 400


def test_a_new_api_token_is_shown_once(admin_client):
    page = admin_client.post(url(Token, "add"), {"name": "CMS"}, follow=True).text
    assert Token.find(re.search(r"itk_\w+", page)[0]).name == "CMS"
    assert "itk_" not in admin_client.get(url(Token, "changelist")).text


def test_an_article_can_be_deleted_with_its_pairs(admin_client, newsroom):
    admin_client.post(url(Article, "delete", Article.objects.get().pk), {"post": "yes"})
    assert not Article.objects.exists()


def test_a_deleted_post_leaves_no_text_behind(admin_client, newsroom):
    post = Post.objects.get(text__startswith="Sourdough")
    admin_client.post(url(Post, "delete", post.pk), {"post": "yes"})
    assert not Post.objects.filter(pk=post.pk).exists()
    assert "Sourdough" not in LogEntry.objects.get().object_repr


def test_posts_are_searched_by_hashtag(admin_client, newsroom):
    found = admin_client.get(url(Post, "changelist"), {"q": "#Baking"}).context["cl"].result_list
    assert [post.tags for post in found] == [["baking"], ["baking"]]
