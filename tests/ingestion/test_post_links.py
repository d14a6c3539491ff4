import pytest

from ingestion.base.leases import LEASE_TIME
from ingestion.models import ShortLink
from ingestion.posts.links import follow_due_links, note_short_links, posts_linking_to
from ingestion.posts.storing import store_posts
from ingestion.text.urls import is_short_link
from newsrooms.local.standins.server import Answer
from tests.factories import NOW, incoming_post, make_article, make_posts

pytestmark = pytest.mark.django_db

URL = "https://www.lantern.example/news/ferry.html"


@pytest.mark.parametrize(
    "link",
    [
        "http://lantern.example/news/ferry.html?utm_source=bluesky&fbclid=1#top",
        "https://lantern.example/news/ferry.html?via=an-app-that-nobody-listed",
        "https://lantern.example/news/ferry.amp.html",
        "https://lantern.example/news/ferry.html/amp/",
        "https://lantern.example/amp/news/ferry.html",
        "https://amp.lantern.example/news/ferry.html",
        "https://m.lantern.example/news/ferry.html?outputType=amp",
        "https://www.google.com/amp/s/www.lantern.example/news/ferry.html",
        "https://www-lantern-example.cdn.ampproject.org/c/s/lantern.example/news/ferry.html?amp",
    ],
)
def test_a_post_is_tied_to_the_article_even_if_it_came_first(link):
    make_posts("Read this", links=[link])
    make_posts("Not this", links=["https://lantern.example/news/ferry.html/comments", "nonsense"])
    assert posts_linking_to(make_article(url=URL)).get().text == "Read this"


def test_articles_that_differ_only_in_their_query_are_kept_apart():
    first, second = (make_article(url=f"https://lantern.example/story?id={n}") for n in (1, 2))
    make_posts("Read this", links=["https://lantern.example/story?id=2&utm_medium=social"])
    assert (posts_linking_to(first).count(), posts_linking_to(second).count()) == (0, 1)


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("bit.ly/ferry", True),
        ("lnt.rn/4Xy9", True),
        ("lantern.example/s/4Xy9", True),
        ("lantern.example?p=17", True),
        ("lantern.example/sport", False),
        ("lantern.example/news/ferry-strike-2027", False),
        ("youtu.be/4Xy9", False),
        ("elsewhere.example/4Xy9", False),
    ],
)
def test_which_links_are_short(key, expected):
    assert is_short_link(key, {"lantern.example"}) == expected


def share(url):
    post = incoming_post("Read this", links=[url])
    store_posts([post], NOW)
    note_short_links([post], {url.split("/")[2]}, NOW)


def test_a_short_link_is_followed_without_fetching_the_page(site, feed):
    article = make_article(url=f"{site.url}/news/ferry")
    site.scripted["/s/4Xy9"] = Answer(status=301, headers={"Location": "/news/ferry?from=short"})
    share(f"{site.url}/s/4Xy9")
    assert not posts_linking_to(article).exists()
    assert (follow_due_links(NOW), follow_due_links(NOW + LEASE_TIME)) == (1, 0)
    assert posts_linking_to(article).count() == 1
    assert [call.path for call in site.calls] == ["/s/4Xy9"]


def test_a_shortener_that_is_down_is_tried_again_for_a_while(site, feed):
    site.scripted["/s/4Xy9"] = Answer(status=503)
    share(f"{site.url}/s/4Xy9")
    assert sum(follow_due_links(NOW + turn * LEASE_TIME) for turn in range(10)) == 6


def test_a_link_in_a_post_cannot_reach_a_private_host_that_no_feed_is_on(site):
    share(f"{site.url}/s/4Xy9")
    assert follow_due_links(NOW) == 1
    assert (site.calls, ShortLink.objects.get().targets) == ([], [])
