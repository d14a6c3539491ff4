import json

import pytest

from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.parsing import parse_feed
from ingestion.models import Article
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import FEED_PATH
from tests.factories import HOUR, NOW
from tests.feeds import poll

URL = "https://lantern.example/feed.json"


def json_feed(*items, version="1.1", **fields):
    feed = {"version": f"https://jsonfeed.org/version/{version}", "items": items} | fields
    return json.dumps(feed).encode()


def articles(*items):
    return parse_feed(json_feed(*items), URL, NOW).articles


@pytest.mark.parametrize("version", ["1", "1.1"])
def test_a_json_feed_is_polled_whatever_the_server_calls_it(feed, site, version):
    item = {
        "id": 7,
        "url": "/ferry",
        "title": "Why <ferries> stopped",
        "content_html": "<p>Crews &amp; cooks.</p><script>x()</script>",
        "tags": ["Transport"],
        "date_published": "2026-06-15T12:00:00+01:00",
    }
    content = b"\xef\xbb\xbf\n" + json_feed(
        item, version=version, title="Lantern", language="en-IE"
    )
    site.scripted[FEED_PATH] = Answer(content, headers={"Content-Type": "text/html"})
    poll(feed)
    article = Article.objects.get()
    assert (feed.title, article.url) == ("Lantern", f"{site.url}/ferry")
    assert (article.headline, article.summary) == ("Why <ferries> stopped", "Crews & cooks.")
    assert (article.section, article.declared_language) == ("Transport", "en")
    assert article.published_at == NOW - HOUR


def test_an_item_needs_no_title_and_its_id_may_be_its_link():
    (article,) = articles({"id": "https://lantern.example/1", "content_text": "Short note."})
    assert (article.url, article.headline) == ("https://lantern.example/1", "Short note.")


def test_odd_fields_do_not_cost_an_item_nor_odd_items_the_feed():
    odd = {"url": "/1", "title": "Go\0od\ud83d", "tags": [{}], "summary": [], "date_published": 1.5}
    found = articles(None, "text", {"id": "7", "title": "No link"}, {"url": "javascript:x"}, odd)
    assert [(article.headline, article.published_at) for article in found] == [("Good", None)]


def test_a_feed_in_a_file_resolves_links_against_its_site():
    content = json_feed({"url": "/1", "title": "T"}, home_page_url="https://lantern.example/")
    assert parse_feed(content, "", NOW).articles[0].url == "https://lantern.example/1"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"error": "Not found"}', "not an RSS, Atom or JSON feed"),
        (json_feed()[:-3], "could not be read as JSON"),
        (b'{"a":' * 100_000, "could not be read as JSON"),
        (json_feed(items=None), "no list of items"),
    ],
    ids=range(4),
)
def test_other_json_is_not_a_feed(content, cause):
    with pytest.raises(NotAFeedError, match=cause):
        parse_feed(content, URL, NOW)
