import pytest
from django.utils import timezone

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.keywords import extract_due_keywords
from ingestion.articles.pages import fetch_due_pages
from ingestion.articles.storing import store_articles
from ingestion.models import Article
from tests.api.calling import Api
from tests.factories import FERRY_VOICES, HEADLINE, HOUR, make_posts, on_other_connections, rank_due

pytestmark = pytest.mark.django_db

URL = "https://lantern.example/ferry"


def push(cms, **fields):
    return cms.post("articles/", {"url": URL, "title": HEADLINE} | fields)


def carry(feed, headline, **fields):
    item = IncomingArticle(f"{URL}?utm_source=rss", headline, guid="7", **fields)
    store_articles([item], timezone.now(), feed=feed, fetch_pages=False)


def test_a_pushed_article_is_ranked_at_the_next_sweeps(cms):
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES), at=timezone.now() - HOUR)
    response = push(cms, summary="<p>Crews walk out.</p>", body="<p>Fish &amp; chips</p>")
    assert (response.status_code, response.json()["hashtags"]) == (201, [])
    assert Article.objects.values_list("summary", "body", "fetch_page_at").get() == (
        "Crews walk out.",
        "Fish & chips",
        None,
    )
    extract_due_keywords(timezone.now())
    rank_due(timezone.now())
    stored = cms.get(response.headers["Location"].removeprefix("/api/v1/")).json()
    assert [tag["spelling"] for tag in stored["hashtags"]] == ["FerryStrike"]


def test_pushing_again_updates_it_and_keeps_what_is_left_out(cms):
    first = push(cms, section="Transport", published="2026-06-15T09:00:00Z").json()
    again = push(cms, url="http://www.lantern.example/ferry/?utm_source=cms", title="Strike ends")
    assert (again.status_code, again.json()) == (200, first | {"title": "Strike ends"})


def test_pushes_at_the_same_moment_make_one_article(transactional_db):
    cms = Api(can_write=True)
    pushes = on_other_connections(lambda: push(cms).status_code, 4)
    assert sorted(one.result() for one in pushes) == [200, 200, 200, 201]
    assert Article.objects.count() == 1


@pytest.mark.parametrize("feed_is_first", [False, True])
def test_its_feed_makes_no_second_article_and_undoes_no_correction(cms, feed, feed_is_first):
    if feed_is_first:
        carry(feed, "Fery strike")
    push(cms)
    carry(feed, "Fery strike", summary="Crews walk out.")
    assert Article.objects.values_list("headline", "summary", "feed").get() == (
        HEADLINE,
        "Crews walk out.",
        feed.pk,
    )
    assert push(cms, title="Strike ends").json()["title"] == "Strike ends"


def test_its_page_is_not_fetched_from_a_private_network_even_beside_a_trusted_feed(cms, feed, site):
    assert push(cms, url=f"{site.url}/ferry").json()["outlet"] == feed.outlet.name
    assert fetch_due_pages(timezone.now()) == 1
    assert "private network" in Article.objects.get().page_error
    assert site.calls == []


@pytest.mark.parametrize(
    "fields",
    [
        {"url": "javascript:alert(1)"},
        {"url": "/ferry"},
        {"title": "\x01"},
        {"title": "x" * 501},
        {"published": "soon"},
        {"published": "0001-01-02T00:00:00Z"},
        {"content": "Meant for the body"},
    ],
)
def test_a_bad_article_is_refused_by_field(cms, fields):
    response = push(cms, **fields)
    assert (response.status_code, [*response.json()["problems"]]) == (400, [*fields])
    assert not Article.objects.exists()
