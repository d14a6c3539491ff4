import csv
import io
import tracemalloc
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from ingestion.files.spreadsheets import cell
from ingestion.models import Article, Feed, Outlet, Post, Throttle
from linking.reaction.turns import take_turn
from newsrooms.desk import exports
from tests.desk import url
from tests.factories import HOUR, NOW, make_article, make_posts, rank_due
from tests.newsrooms.test_admin import MODELS, SECRET, newsroom, source  # noqa: F401
from tests.reaction_factories import sharing
from tests.story_factories import group_due

pytestmark = pytest.mark.django_db

LISTS = list(admin.site._registry)


def download(client, model, **query):
    return client.get(url(model, "csv"), query).getvalue().decode()


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


@pytest.mark.usefixtures("newsroom")
def test_every_list_downloads_without_secrets_or_markup(admin_client, admin_user):
    Feed.objects.update(url=f"https://desk:{SECRET}@lantern.example/feed")
    for model in LISTS:
        text = download(admin_client, model)
        assert text.startswith("\ufeff"), model
        assert bool(rows_of(text)) == model.objects.exists(), model
        for unwanted in (SECRET, admin_user.password, "&lt;", "class="):
            assert unwanted not in text, model


@pytest.mark.usefixtures("newsroom")
def test_queries_do_not_grow_with_rows(admin_client):
    def queries(model):
        with CaptureQueriesContext(connection) as captured:
            download(admin_client, model)
        return len(captured)

    few = {model: queries(model) for model in LISTS}
    for number in range(3):
        make_posts(f"Ferry strike #other{number}")
        make_article(keywords=["ferry", "strike", f"word{number}"])
    rank_due()
    group_due()
    assert {model: queries(model) for model in LISTS} == few


def test_the_button_keeps_filters_search_and_order_and_gives_every_page(admin_client, monkeypatch):
    monkeypatch.setattr(admin.site.get_model_admin(Outlet), "list_per_page", 1)
    for name, is_ours in [("Star Ä", False), ("Star Ö", False), ("Star C", True), ("Sun", False)]:
        Outlet.objects.create(name=name, is_ours=is_ours)
    page = admin_client.get(url(Outlet, "changelist") + "?q=star&is_ours__exact=0&o=-1&p=2").text
    link = url(Outlet, "csv") + "?is_ours__exact=0&o=-1&q=star"
    assert f'href="{link.replace("&", "&amp;")}"' in page
    response = admin_client.get(link)
    assert response.getvalue().decode() == "\ufeffName,Ours\r\nStar Ö,No\r\nStar Ä,No\r\n"
    assert response["Content-Disposition"].startswith('attachment; filename="outlets-')


def test_a_bad_filter_is_refused_and_cannot_spell_out_a_secret(admin_client):
    assert admin_client.get(url(Outlet, "csv"), {"colour": "red"}).status_code == 400
    assert admin_client.get(url(Feed, "csv"), {"url__contains": ":a"}).status_code == 400


def test_now_downloads_as_it_is_filtered_and_ordered(admin_client):
    now = timezone.now()
    shared, _ = (make_article(f"Ferry {word}", at=now - HOUR) for word in ("sails", "waits"))
    make_article("Whale seen", at=now - HOUR)
    sharing(shared, 6, now)
    take_turn(now)
    text = admin_client.get(reverse("download_now"), {"q": "ferry"}).getvalue().decode()
    found = [(row["Headline"], row["Sharing"], row["Times the usual"]) for row in rows_of(text)]
    assert found == [("Ferry sails", "6", "3.0"), ("Ferry waits", "0", "0.0")]


def test_a_key_in_a_feeds_path_is_for_administrators_only(client, admin_user):
    address = f"https://lantern.example/{SECRET}/rss"
    feed = Feed.objects.create(url=address, outlet=Outlet.named("Lantern"))
    editor = User.objects.create(username="editor", is_staff=True)
    editor.groups.add(Group.objects.get_or_create(name="editor")[0])
    for user in (admin_user, editor):
        client.force_login(user)
        pages = [url(Feed, "changelist"), reverse("admin:ingestion_feed_change", args=[feed.pk])]
        for text in (download(client, Feed), *(client.get(page).text for page in pages)):
            assert "lantern.example" in text
            assert (SECRET in text) == (user == admin_user)


def test_a_post_on_x_is_only_a_link(admin_client):
    make_posts("Ferry strike #One", '=SUM(1,2) "quoted",\nand more #Two')
    Post.objects.filter(tags=["one"]).update(network="x", url="https://x.example/1")
    Post.objects.filter(tags=["two"]).update(network="bluesky")
    rows = {row.pop("Network"): row for row in rows_of(download(admin_client, Post))}
    assert [value for value in rows["X"].values() if value] == ["https://x.example/1"]
    assert rows["Bluesky"]["Text"] == '\'=SUM(1,2) "quoted",\nand more #Two'


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@A1", "\t1", "\r1", "  =1", "＝1"])
def test_text_is_never_a_formula(text):
    assert cell(text, UTC) == cell([text], UTC) == f"'{text}"


def test_numbers_stay_numbers():
    assert [cell(value, UTC) for value in (-3, -0.1 - 0.2, None)] == ["-3", "-0.3", ""]


def test_times_are_in_the_newsrooms_zone(admin_client, settings):
    summer = datetime(2026, 7, 1, 23, 30, tzinfo=UTC)
    assert ZoneInfo(settings.TIME_ZONE).utcoffset(summer)
    Throttle.objects.create(phrase="ferry", percent=5, posts_per_hour=9, start=summer, end=summer)
    assert rows_of(download(admin_client, Throttle))[0]["Start"] == "2026-07-02 00:30:00"


def test_memory_does_not_grow_with_the_list(admin_client, monkeypatch):
    monkeypatch.setattr(exports, "ROWS_AT_ONCE", 20)
    fields = {"phrase": "x" * 10_000, "percent": 5, "posts_per_hour": 9, "start": NOW, "end": NOW}
    Throttle.objects.bulk_create(Throttle(**fields) for _ in range(1000))
    response = admin_client.get(url(Throttle, "csv"))
    tracemalloc.start()
    size = sum(map(len, response.streaming_content))
    _, most = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert most < size / 4


def test_every_list_has_words_for_when_it_is_empty():
    assert [model for model in MODELS if not admin.site.get_model_admin(model).when_empty] == []


def test_an_empty_list_says_what_to_do_and_an_empty_search_how_to_get_back(admin_client):
    page = admin_client.get(url(Feed, "changelist")).text
    assert "Add a feed to bring in articles" in page
    assert url(Feed, "csv") not in page
    assert "Show all articles" in admin_client.get(url(Article, "changelist"), {"q": "x"}).text
