from datetime import UTC, datetime

import pytest

from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.parsing import parse_feed
from tests.factories import NOW
from tests.feeds import rss

URL = "https://lantern.example/feeds/news.xml"


def test_titles_and_summaries_become_clean_text_and_links_absolute():
    item = """<item><title>&lt;b&gt;Fish&lt;/b&gt; &amp;amp; chips</title><link>/fish</link>
        <description><![CDATA[<p>One.</p><script>x()</script><p>Two.</p>]]></description>
        <category>Food</category><pubDate>Mon, 15 Jun 2026 13:00:00 BST</pubDate></item>"""
    (article,) = parse_feed(rss(item), URL, NOW).articles
    assert (article.headline, article.summary) == ("Fish & chips", "One. Two.")
    assert (article.url, article.section) == ("https://lantern.example/fish", "Food")
    assert article.published_at == datetime(2026, 6, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "title",
    ["Caf\0é news", "Caf&#0;é news", "Caf&eacute;&nbsp;news", "<![CDATA[<i>Café</i> news]]>"],
)
def test_nul_entities_and_markup_leave_a_clean_title(title):
    (article,) = parse_feed(
        rss(f"<item><title>{title}</title><link>/1</link></item>"), URL, NOW
    ).articles
    assert article.headline == "Café news"


def test_rdf_is_read():
    rdf = b"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
        xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <channel><title>Lantern</title><dc:language>en-IE</dc:language></channel>
        <item><title>Ferry</title><link>/1</link><dc:date>2026-06-15T12:00Z</dc:date></item>
        </rdf:RDF>"""
    (article,) = parse_feed(rdf, URL, NOW).articles
    assert (article.headline, article.published_at) == ("Ferry", NOW)
    assert article.declared_language == "en"


def test_a_plain_atom_title_is_not_read_as_markup():
    atom = b"""<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>1</id>
        <title type="text">Why &lt;script&gt; matters</title><link href="https://l.example/1"/>
        <updated>2026-06-15T12:00:00Z</updated></entry></feed>"""
    (article,) = parse_feed(atom, URL, NOW).articles
    assert article.headline == "Why <script> matters"
    assert article.published_at == datetime(2026, 6, 15, 12, tzinfo=UTC)


def test_items_that_cannot_be_articles_are_left_out():
    items = """<item><title>Script</title><link>javascript:alert(1)</link></item>
        <item><title>Only a number</title><guid>4711</guid></item>
        <item><link>https://lantern.example/untitled</link></item>
        <item><title>Good</title><guid>https://lantern.example/good</guid></item>"""
    assert [article.headline for article in parse_feed(rss(items), URL, NOW).articles] == ["Good"]


def test_an_untitled_item_is_named_by_its_text():
    item = "<item><description>Short note.</description><link>/1</link></item>"
    assert parse_feed(rss(item), URL, NOW).articles[0].headline == "Short note."


@pytest.mark.parametrize(
    ("date", "expected"),
    [
        ("Mon, 15 Jun 2026 10:00:00 IST", None),
        ("Fri, 15 May 2026 10:00:00 IST", datetime(2026, 5, 15, 10, tzinfo=UTC)),
        ("2026-05-15", datetime(2026, 5, 15, tzinfo=UTC)),
        ("the other day", None),
    ],
)
def test_a_date_with_an_unclear_zone_is_used_only_to_show_that_an_item_is_old(date, expected):
    item = f"<item><title>T</title><link>/1</link><pubDate>{date}</pubDate></item>"
    assert parse_feed(rss(item), URL, NOW).articles[0].published_at == expected


def test_the_declared_encoding_is_used():
    content = rss("<item><title>Café</title><link>/1</link></item>").decode().encode("latin-1")
    (article,) = parse_feed(content, URL, NOW, "application/rss+xml; charset=iso-8859-1").articles
    assert article.headline == "Café"


@pytest.mark.parametrize("content", [b"", b"<html><body>Welcome</body></html>", b"\x89PNG\0\0"])
def test_other_things_are_not_feeds(content):
    with pytest.raises(NotAFeedError, match="not an RSS, Atom or JSON feed"):
        parse_feed(content, URL, NOW)


def test_content_is_never_taken_for_a_file_name(tmp_path):
    local = tmp_path / "local.xml"
    local.write_bytes(rss("<item><title>Local</title><link>/1</link></item>"))
    with pytest.raises(NotAFeedError):
        parse_feed(bytes(local), URL, NOW)


@pytest.mark.parametrize("reference", ["&#55357;&#56832;", "&#xD83D;", "&#1114112;"])
def test_references_to_no_character_do_not_lose_the_feed(reference):
    item = f"<item><title>Good{reference} news &#128512;</title><link>/1</link></item>"
    assert parse_feed(rss(item), URL, NOW).articles[0].headline == "Good news 😀"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_feeds_own_entities_are_not_expanded(encoding):
    start = (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE rss [\n<!ENTITY e "boom">\n]>\n'
    )
    content = start + rss("<item><title>Café &e;</title><link>/1</link></item>").decode()
    (article,) = parse_feed(content.encode(encoding), URL, NOW).articles
    assert article.headline.startswith("Café")
    assert "boom" not in article.headline


@pytest.mark.parametrize(
    "title",
    ["M&S isn't shut", "<![CDATA[M&S isn&apos;t shut]]>", "M&amp;amp;S isn&amp;apos;t shut"],
)
def test_ampersands_survive_however_they_are_escaped(title):
    item = f"<item><title>{title}</title><link>/story?id=1&copy=2&amp;page=3</link></item>"
    (article,) = parse_feed(rss(item), URL, NOW).articles
    assert article.headline == "M&S isn't shut"
    assert article.url == "https://lantern.example/story?id=1&copy=2&page=3"


@pytest.mark.parametrize(
    "date",
    [
        "Mon, 15 Jun 2026 13:00:00 +01:00",
        "Mon, 15 Jun 2026 13:00:00 +01",
        "Mon, 15 Jun 2026 13:00:00 +1",
        "Mon, 15 Jun 2026 17:30:00 GMT+5:30",
        "Mon Jun 15 2026 13:00:00 GMT+0100 (British Summer Time)",
        "2026-06-15 13:00:00 BST",
        "June 15, 2026 8:00 AM EDT",
        f"{NOW.timestamp():.0f}",
    ],
)
def test_a_date_with_a_clear_zone_is_read_however_it_is_spelled(date):
    item = f"<item><title>Ferry</title><link>/1</link><pubDate>{date}</pubDate></item>"
    assert parse_feed(rss(item), URL, NOW).articles[0].published_at == NOW


def test_an_item_without_a_link_is_at_its_guid_if_that_is_an_address():
    guid = '<guid isPermaLink="false">https://lantern.example/1</guid>'
    item = f"<item><title>Ferry</title><link/>{guid}</item>"
    assert parse_feed(rss(item), URL, NOW).articles[0].url == "https://lantern.example/1"
