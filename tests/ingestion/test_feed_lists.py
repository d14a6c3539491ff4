"""Lists here name made-up hosts. Importing fetches nothing, and those feeds are never polled."""

import io
import time

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone
from lxml import etree

from ingestion.articles.pages import fetch_due_pages
from ingestion.feeds.opml import MOST_FEEDS, BadListError, read_opml
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Article, Feed, Outlet
from newsrooms.local.standins.server import Answer
from tests.feeds import by_another_name, opml, poll, rss

pytestmark = pytest.mark.django_db

COURIER = 'text="World | The Courier" xmlUrl="https://rss.courier.example/world"'
LANTERN = 'text="Top stories" xmlUrl="https://www.lantern.example/rss"'


@pytest.fixture
def add_list(tmp_path):
    def add(content, *options):
        (tmp_path / "feeds.opml").write_bytes(content)
        call_command("add_feed", str(tmp_path / "feeds.opml"), *options)

    return add


def exported():
    call_command("export_feeds", stdout=(out := io.StringIO()))
    return out.getvalue().encode()


def outlets():
    return dict(Outlet.objects.values_list("name", "is_ours"))


def test_a_list_that_is_not_well_formed_gives_all_its_feeds():
    content = b"""\n<?xml version='1.0'?><OPML><body><outline text="News & views">
        <outline text="Fish & chips" xmlUrl="https://a.example/?x=1&copy=2&amp;y=3" />
        <outline text="B" description="The "best" <a href="/">5" disks</a>" xmlUrl="https://b.example/">
        <!-- <outline xmlUrl="https://left-out.example/"/> -->
        <outline title='Caf&eacute;\x00' XMLURL = 'https://c.example/'/><outline text="Cut sho"""
    assert [(feed.title, feed.url) for feed in read_opml(content)] == [
        ("Fish & chips", "https://a.example/?x=1&copy=2&y=3"),
        ("B", "https://b.example/"),
        ("Café", "https://c.example/"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_a_lists_encoding_is_respected(encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    content = f'{declaration}<opml><outline text="Café" xmlUrl="https://a.example/"/></opml>'
    assert read_opml(content.encode(encoding))[0].title == "Café"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not an OPML list"),
        (rss(), "not an OPML list"),
        (opml('text="Folder"'), "has no feeds"),
        (opml(*[COURIER] * (MOST_FEEDS + 1)), "more than 2,000 feeds"),
        (opml(COURIER) + bytes(10_000_000), "larger than 10 MB"),
        (b"<opml>" + b"<!--" * 1_000_000, "has no feeds"),
        (b"<opml><outline " + b"a" * 4_000_000, "has no feeds"),
    ],
    ids=range(7),
)
def test_what_is_no_usable_list_is_refused_quickly(content, cause):
    started = time.process_time()
    with pytest.raises(BadListError, match=cause):
        read_opml(content)
    assert time.process_time() - started < 2


def test_outlets_are_named_after_their_sites(add_list):
    add_list(
        opml(
            COURIER,
            'text="Sport" xmlUrl="https://www.courier.example/sport"',
            LANTERN,
            'text="Harbour Herald" xmlUrl="https://feeds.feedburner.com/made-up-1"',
            'text="Island Times" xmlUrl="https://feeds.feedburner.com/made-up-2"',
            'text="News" htmlUrl="https://beacon.example/" xmlUrl="https://cdn.example/beacon"',
        )
    )
    names = {"The Courier", "lantern.example", "Harbour Herald", "Island Times", "beacon.example"}
    assert outlets() == dict.fromkeys(names, True)


def test_importing_again_changes_nothing(add_list, capsys):
    add_list(opml(COURIER, COURIER.replace("https", "http"), LANTERN), "--rival")
    Feed.objects.update(is_active=False)
    before = list(Feed.objects.values()), outlets()
    add_list(opml(COURIER, LANTERN))
    assert (list(Feed.objects.values()), outlets()) == before
    assert capsys.readouterr().out.splitlines() == [
        "Added 2 feeds: 0 ours and 2 of rivals. Kept 1 that we already had.",
        "Added 0 feeds: 0 ours and 0 of rivals. Kept 2 that we already had.",
    ]


def test_a_list_of_rivals_that_has_our_paper_in_it_leaves_it_ours(add_list, capsys):
    add_list(opml(LANTERN), "--outlet=Lantern")
    add_list(opml(COURIER, LANTERN, LANTERN.replace("/rss", "/sport")), "--rival")
    assert outlets() == {"Lantern": True, "The Courier": False}
    assert capsys.readouterr().err.count("Lantern is ours, and stays so") == 1


def test_a_whole_list_can_go_to_one_outlet(add_list):
    add_list(opml(COURIER, LANTERN), "--outlet=Others", "--rival")
    assert (outlets(), Feed.objects.count()) == ({"Others": False}, 2)


def test_bad_entries_are_reported_and_good_ones_kept(add_list, capsys):
    bad = 'text="Local" xmlUrl="file:///feeds/local.xml"'
    with pytest.raises(CommandError, match="No feed in the list has an http"):
        add_list(opml(bad))
    add_list(opml(COURIER, bad, 'xmlUrl="feed://old.example/rss" htmlUrl="http://[broken"'))
    assert "Feed 2 (Local) has no web address" in capsys.readouterr().err
    assert Feed.objects.count() == 2


def test_a_round_trip_keeps_outlets_sides_and_stopped_feeds_but_no_login(add_list):
    add_list(opml(COURIER), "--rival", '--outlet=Café "<Courier>" & Co')
    add_list(opml(LANTERN.replace("//", "//desk:secret@")))
    Feed.objects.filter(outlet__is_ours=False).update(is_active=False, title="]]><x>\uffff")
    content, sides = exported(), outlets()
    assert len(etree.fromstring(content).findall(".//outline[@xmlUrl]")) == 2
    assert b"secret" not in content
    assert b"desk" not in content

    add_list(content)
    assert Feed.objects.filter(url__contains="secret").count() == Feed.objects.count() - 1 == 1

    Feed.objects.all().delete()
    Outlet.objects.all().delete()
    add_list(content)
    assert outlets() == sides
    assert Feed.objects.get(is_active=True).url == "https://www.lantern.example/rss"


def test_a_file_is_trusted_as_if_it_were_typed(add_list, site):
    add_list(opml(f'xmlUrl="{site.feed_url}"'))
    poll(feed := Feed.objects.get())
    assert (feed.last_error, feed.title) == ("", site.name)


def test_a_downloaded_list_reaches_a_private_network_only_on_its_own_host(site):
    inside = by_another_name(site.url)
    site.scripted |= {
        "/list": Answer(
            opml('xmlUrl="own"', f'xmlUrl="{inside}/feed" intheknow:listedBy="localhost"')
        ),
        "/own": Answer(rss(f"<item><title>Inside</title><link>{inside}/page</link></item>")),
    }
    call_command("add_feed", f"{site.url}/list")
    assert poll_due_feeds(timezone.now()) == 2
    fetch_due_pages(timezone.now())
    assert "private network" in Feed.objects.get(failures=1).last_error
    assert "private network" in Article.objects.get().page_error
    assert [call.path for call in site.calls] == ["/list", "/own"]


def test_a_listed_address_is_trusted_once_typed_but_not_once_exported(add_list, site):
    inside = by_another_name(site.feed_url)
    site.scripted["/list"] = Answer(opml(f'xmlUrl="{inside}"'))
    call_command("add_feed", f"{site.url}/list")
    content = exported()
    Feed.objects.all().delete()
    add_list(content)
    assert Feed.objects.get().trusted_host == "127.0.0.1"
    call_command("add_feed", inside)
    assert Feed.objects.get().trusted_host == "localhost"


def test_a_list_that_is_not_there_is_not_added_as_a_feed(site):
    with pytest.raises(CommandError, match=r"list could not be fetched.*404"):
        call_command("add_feed", f"{site.url}/feeds.opml")
