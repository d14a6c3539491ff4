import socket

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from ingestion.feeds.addresses import full_addresses
from ingestion.models import Article, Feed, Outlet
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import FEED_PATH
from tests.factories import HOUR, MINUTE, make_article
from tests.feeds import feed_answer

pytestmark = pytest.mark.django_db


@pytest.fixture
def closed_port():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


def test_feeds_of_one_site_share_an_outlet_and_repeats_are_harmless(site):
    site.scripted["/sport"] = site.scripted["/sport/"] = feed_answer()
    call_command("add_feed", site.feed_url, "--outlet=Courier", "--rival")
    for path in ("/sport", "/sport", "/sport/"):
        call_command("add_feed", site.url + path)
    outlet = Outlet.objects.get()
    assert (outlet.name, outlet.is_ours, outlet.feeds.count()) == ("Courier", False, 2)


def test_a_new_feed_asks_for_a_poll_once_it_is_committed(site, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks() as callbacks:
        call_command("add_feed", site.feed_url)
    assert len(callbacks) == 1


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" lantern.example ", ["https://lantern.example", "http://lantern.example"]),
        ("cms:8080/rss.xml", ["https://cms:8080/rss.xml", "http://cms:8080/rss.xml"]),
        ("feed://l.example/rss", ["https://l.example/rss", "http://l.example/rss"]),
        ("feed:https://l.example/rss", ["https://l.example/rss"]),
        ("http://cms/rss", ["http://cms/rss"]),
        ("rivals.opml", []),
        ("lists/rivals.opml", []),
        ("javascript:alert(1)", []),
        ("desk:secret@lantern.example", []),  # a login is never sent over a guessed scheme
    ],
)
def test_addresses_as_people_type_them(typed, meant):
    assert full_addresses(typed) == meant


@pytest.mark.parametrize(
    ("typed", "cause"),
    [("ftp://lantern.example/rss", "Enter a web address"), ("missing.opml", "No such file")],
)
def test_what_is_neither_an_address_nor_a_file_is_refused(typed, cause):
    with pytest.raises(CommandError, match=cause):
        call_command("add_feed", typed, "--outlet=Courier")
    assert not Outlet.objects.exists()


def test_a_site_that_is_down_is_added_with_a_warning(closed_port, capsys):
    call_command("add_feed", f"http://{closed_port}/rss")
    assert "will be tried again" in capsys.readouterr().err
    assert Feed.objects.get().is_active


def test_a_bare_name_that_does_not_answer_is_refused(closed_port):
    with pytest.raises(CommandError, match="Nothing answered there"):
        call_command("add_feed", closed_port)


def test_retry_after_is_obeyed_from_the_first_request(site):
    site.scripted[FEED_PATH] = Answer(status=429, headers={"Retry-After": "3600"})
    call_command("add_feed", site.feed_url)
    assert Feed.objects.get().poll_at > timezone.now() + HOUR - MINUTE


def test_an_address_that_has_moved_to_a_known_feed_adds_nothing(feed, site):
    site.scripted["/old"] = Answer(status=301, headers={"Location": FEED_PATH})
    call_command("add_feed", f"{site.url}/old")
    assert Feed.objects.get().url == feed.url


def test_a_login_is_not_lost_by_adding_the_feed_again_without_it(site):
    with_login = site.feed_url.replace("//", "//desk:secret@")
    call_command("add_feed", with_login)
    site.scripted[FEED_PATH] = Answer(status=401)
    call_command("add_feed", site.feed_url)
    assert Feed.objects.get().url == with_login


def test_a_rival_on_a_shared_host_never_turns_our_outlet_into_one(feed, site):
    site.scripted["/theirs"] = feed_answer()
    with pytest.raises(CommandError, match="Name the rival with --outlet"):
        call_command("add_feed", f"{site.url}/theirs", "--rival")
    assert Outlet.objects.get().is_ours


def test_a_feed_that_joins_a_rival_says_so(feed, site, capsys):
    feed.outlet.mark_as_rival()
    site.scripted["/more"] = feed_answer()
    call_command("add_feed", f"{site.url}/more")
    assert f"{feed.outlet}, a rival." in capsys.readouterr().out


def test_a_feed_takes_its_articles_to_its_new_outlet(feed):
    make_article()
    Article.objects.update(feed=feed)
    call_command("add_feed", feed.url, "--outlet=Courier")
    assert Article.objects.get().outlet.name == "Courier"
