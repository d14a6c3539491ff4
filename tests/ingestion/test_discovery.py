import pytest
from django.core.management import CommandError, call_command

from ingestion.feeds.discovery import announced_feeds, usual_feeds
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Article, Feed
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import FEED_PATH
from tests.factories import NOW
from tests.feeds import by_another_name, feed_answer, feed_link, page, poll

pytestmark = pytest.mark.django_db

HOME = "https://lantern.example/"


@pytest.fixture
def home_page(feed, site):
    """As a list adds it: nobody has looked at it yet."""
    feed.url = f"{site.url}/"
    feed.save()
    return feed


def paths(site):
    asked, site.calls = [call.path for call in site.calls], []
    return asked


def test_the_main_feed_comes_before_an_api_and_comments_are_passed_over():
    content = page(
        feed_link("/wp-json/", kind="application/json"),
        feed_link("/comments/feed/"),
        feed_link("/?feed=comments-rss2"),
        feed_link("/ferry/feed/", "Lantern » Ferry strike Comments Feed"),
        feed_link("/fr/", kind="text/html"),
        feed_link("javascript:alert(1)"),
        feed_link("http://[broken"),
        feed_link("/feed/?a=1&amp;b=2", "Lantern: news and comment"),
        "<LINK REL='Alternate home' TYPE='Application/Atom+XML; charset=utf-8' HREF=atom>",
    )
    expected = [f"{HOME}feed/?a=1&b=2", f"{HOME}atom", f"{HOME}wp-json/"]
    assert announced_feeds(content, HOME) == expected


def test_links_are_relative_to_the_pages_base():
    assert announced_feeds(page('<base href="/news/">', feed_link("rss")), HOME) == [
        f"{HOME}news/rss"
    ]


@pytest.mark.parametrize("content", [b"", b"\x89PNG\0\0", b"<" * 100_000, b'{"a": 1}'])
def test_other_things_announce_nothing(content):
    assert announced_feeds(content, HOME) == []


@pytest.mark.parametrize("path", ["sport", "sport/", "sport/index.html?page=1"])
def test_the_usual_places_are_beneath_the_page(path):
    assert usual_feeds(HOME + path)[0] == f"{HOME}sport/feed"


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_home_page_has_its_feed_found_and_only_that_is_polled(site, scheme, capsys):
    site.scripted[FEED_PATH] = feed_answer("ferry")
    call_command("add_feed", site.url.replace("http://", scheme))
    assert f"Its feed is at {site.feed_url}" in capsys.readouterr().out
    assert paths(site) == ["/", FEED_PATH]
    poll(Feed.objects.get())
    assert (paths(site), Article.objects.get().headline) == ([FEED_PATH], "ferry")


def test_a_page_with_no_links_has_the_usual_places_tried(site):
    # With Atom's namespace, which is enough for feedparser to call it a feed.
    xhtml = b'<html xmlns:atom="http://www.w3.org/2005/Atom"><body>Hello</body></html>'
    site.scripted |= {"/": Answer(xhtml), "/feed": Answer(page())}
    call_command("add_feed", site.url)
    assert Feed.objects.get().moved_to == site.feed_url


def test_a_site_with_no_feed_is_refused(site):
    site.scripted |= {"/": Answer(page()), FEED_PATH: Answer(status=404)}
    with pytest.raises(CommandError, match="No feed was found"):
        call_command("add_feed", site.url)
    assert not Feed.objects.exists()


@pytest.mark.parametrize("order", [("/", FEED_PATH, ""), (FEED_PATH, "/", FEED_PATH)])
def test_a_home_page_and_its_feed_are_one_feed(site, order):
    for path in order:
        call_command("add_feed", site.url + path)
    assert Feed.objects.count() == 1


def test_a_listed_home_page_gives_way_to_its_own_feed(home_page, site):
    real = Feed.objects.create(outlet=home_page.outlet, url=site.feed_url, poll_at=NOW)
    poll_due_feeds(NOW)
    assert Feed.objects.get(is_active=True) == real
    assert "already polled" in Feed.objects.get(is_active=False).last_error


def test_a_page_cannot_lead_to_another_private_host(home_page, site):
    inside = by_another_name(f"{site.url}/inside")
    site.scripted |= {"/": Answer(page(feed_link(inside))), FEED_PATH: Answer(status=404)}
    poll(home_page)
    assert "localhost is on a private network" in home_page.last_error
    with pytest.raises(CommandError, match="private network"):
        call_command("add_feed", site.url)
    assert "/inside" not in paths(site)


def test_a_found_address_is_never_trusted_later(home_page, site):
    home_page.is_home_page, home_page.moved_to = True, by_another_name(site.feed_url)
    home_page.save()
    poll(home_page)
    assert ("private network" in home_page.last_error, paths(site)) == (True, [])


@pytest.mark.parametrize("status", [404, 410])
def test_the_feed_is_found_again_when_the_site_moves_it(home_page, site, status):
    poll(home_page)
    site.scripted |= {
        "/": Answer(page(feed_link("/new"))),
        "/new": feed_answer(),
        FEED_PATH: Answer(status=status),
    }
    poll(home_page)
    poll(home_page)
    assert (home_page.moved_to, home_page.last_error) == (f"{site.url}/new", "")


def test_a_passing_fault_does_not_make_a_lesser_feed_the_one(home_page, site):
    site.scripted |= {"/": Answer(page(feed_link("/main"))), "/main": Answer(status=503)}
    poll(home_page)
    assert (home_page.moved_to, home_page.last_error) == ("", "The site answered 503.")


def test_the_search_stops_when_the_site_asks_us_to_slow_down(home_page, site):
    site.scripted |= {"/": Answer(page()), "/feed": Answer(status=429)}
    poll(home_page)
    assert paths(site) == ["/", "/feed"]


def test_a_real_feed_that_shows_a_page_is_not_swapped_for_another(feed, site):
    poll(feed)
    site.scripted |= {FEED_PATH: Answer(page(feed_link("/other"))), "/other": feed_answer("x")}
    poll(feed)
    assert "not an RSS, Atom or JSON feed" in feed.last_error
    assert not Article.objects.exists()


def test_a_home_pages_login_goes_to_its_feed_and_to_no_other_server(site):
    with type(site)() as other:
        site.scripted["/"] = Answer(page(feed_link(f"{other.url}/none"), feed_link(FEED_PATH)))
        call_command("add_feed", site.url.replace("//", "//desk:secret@"))
        poll(feed := Feed.objects.get())
    assert ["authorization" in call.headers for call in site.calls] == [True] * 3
    assert ["authorization" in call.headers for call in other.calls] == [False]
    assert feed.moved_to == site.feed_url
