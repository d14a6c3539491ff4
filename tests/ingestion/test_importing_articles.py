import gzip
import json
import os
from datetime import UTC, datetime

import pytest
from django.core.management import CommandError, call_command

from ingestion.models import Article
from tests.factories import NOW, article_line, write_lines

pytestmark = pytest.mark.django_db

RSS = """<?xml version="1.0" encoding="{encoding}"?>
<rss version="2.0"><channel><title>The Lantern</title>
<item><title>Café closes</title><link>https://lantern.example/cafe</link>
<pubDate>Mon, 15 Jun 2026 13:00:00 +0100</pubDate></item>
{more}</channel></rss>"""
UNDATED = "<item><title>From the archive</title><link>https://lantern.example/old</link></item>"
ITEM = {"id": "1", "url": "https://lantern.example/cafe", "title": "Café closes"}
JSON_FEED = {
    "items": [ITEM | {"date_published": "2026-06-15T12:00:00Z"}],
    "version": "https://jsonfeed.org/version/1.1",
}
CSV = "Headline;Link;Date;Time\nCafé closes;https://lantern.example/cafe;15.06.2026;13:00\n"


def rss(encoding="utf-8", more=""):
    return RSS.format(encoding=encoding, more=more).encode(encoding)


def dated(*dates):
    rows = (f"https://lantern.example/{at},Story,{date}\n" for at, date in enumerate(dates))
    return "url,title,published\n" + "".join(rows)


def stored_days():
    return [f"{article.published_at:%d %b}" for article in Article.objects.order_by("url")]


@pytest.fixture
def load(tmp_path):
    def run(content, *options):
        path = tmp_path / "articles"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        call_command("import_articles", path, *options)

    return run


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (rss(), []),
        (gzip.compress(rss()), []),
        (rss("iso-8859-1"), []),
        (rss("utf-16"), []),
        (json.dumps(JSON_FEED, indent=2), []),
        (json.dumps([ITEM | {"publishedAt": NOW.timestamp()}]), []),
        (json.dumps(JSON_FEED).encode("utf-8-sig"), ["--encoding=utf-8"]),
        (CSV, []),
        (CSV.replace("é", "e\u0301"), []),
        (CSV.encode("cp1252"), ["--encoding=cp1252"]),
        (CSV.encode("utf-16"), ["--encoding=utf-16"]),
        (CSV.replace("13:00", "08:00"), ["--time-zone=America/New_York"]),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_every_format_gives_the_same_article(load, content, options):
    load(content, *options)
    article = Article.objects.get()
    assert (article.url, article.headline, article.published_at) == (*[*ITEM.values()][1:], NOW)


def test_an_undated_item_of_a_feed_is_named_and_not_taken_for_news(load, capsys):
    load(rss(more=UNDATED))
    assert Article.objects.get().headline == "Café closes"
    assert "https://lantern.example/old: the item has no clear date" in capsys.readouterr().err


def test_undated_articles_can_be_given_a_date(load):
    load(rss(more=UNDATED), "--undated=2026-02-01")
    load(dated(""), "--undated=2026-03-04")
    assert stored_days() == ["04 Mar", "15 Jun", "01 Feb"]


def test_a_date_in_the_future_is_pointed_out(tmp_path, capsys):
    line = article_line(at=datetime(2999, 1, 1, tzinfo=UTC))
    call_command("import_articles", write_lines(tmp_path / "a.jsonl", [line]))
    assert "1 article: dated in the future" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<html><body>Home</body></html>", "not .* feed"), (rss(more=" " * 10**7), "at most 10 MB")],
    ids=["page", "huge"],
)
def test_markup_that_is_no_usable_feed_fails_with_the_cause(load, content, cause):
    with pytest.raises(CommandError, match=cause):
        load(content)


@pytest.mark.parametrize(
    ("dates", "options", "days"),
    [
        (["01/02/2026", "13/02/2026"], [], ["01 Feb", "13 Feb"]),
        (["01/02/2026", "2026-03-04", "02/13/2026"], [], ["02 Jan", "04 Mar", "13 Feb"]),
        (["01/02/2026"], ["--date-order=mdy"], ["02 Jan"]),
        (["02/02/2026"], [], ["02 Feb"]),
    ],
)
def test_any_date_in_the_file_or_an_option_settles_the_order(load, dates, options, days):
    load(dated(*dates), *options)
    assert stored_days() == days


@pytest.mark.parametrize("others", [["2026-02-13"], ["13/02/2026", "02/13/2026"]])
def test_an_order_that_nothing_settles_is_asked_for(load, capsys, others):
    load(dated("01/02/2026", *others))
    assert stored_days() == ["13 Feb"] * len(others)
    assert (
        "line 2: '01/02/2026' could be 1 February 2026 (--date-order dmy) "
        "or 2 January 2026 (--date-order mdy)"
    ) in capsys.readouterr().err


def test_a_date_against_the_given_order_is_refused(load, capsys):
    load(dated("01/02/2026", "13/02/2026"), "--date-order=mdy")
    assert stored_days() == ["02 Jan"]
    assert "line 3: '13/02/2026' is not a date under --date-order mdy" in capsys.readouterr().err


def test_a_pipe_is_read_once(capsys):
    reading, writing = os.pipe()
    with os.fdopen(reading), os.fdopen(writing, "wb") as pipe:
        pipe.write(gzip.compress(dated("01/02/2026", "13/02/2026").encode()))
        pipe.close()
        call_command("import_articles", f"/dev/fd/{reading}")
    assert stored_days() == ["13 Feb"]
    assert "--date-order" in capsys.readouterr().err


@pytest.mark.parametrize("option", ["--encoding=rot13", "--time-zone=Dublin", "--undated=then"])
def test_a_mistaken_option_gets_an_example(load, option):
    with pytest.raises(CommandError, match=r"is not an? .* like"):
        load(CSV, option)


def test_a_feeds_items_without_a_link_or_text_are_reported(load, capsys):
    load(rss(more="<item><title>A</title></item><item><link>https://l.example/b</link></item>"))
    printed = capsys.readouterr()
    assert "item 2: the item has no link" in printed.err
    assert "item 3: the title is empty" in printed.err
    assert "1 new article, 2 bad records skipped" in printed.out


def test_a_feed_that_is_broken_off_fails_and_keeps_what_came_before(load):
    with pytest.raises(CommandError, match=r"broken off.* What came before that was kept"):
        load(rss(more=UNDATED)[:-50])
    assert Article.objects.get().headline == "Café closes"


def test_a_table_needs_no_date_column_if_a_date_is_given(load):
    load("url,title\nhttps://lantern.example/1,Story\n", "--undated=2026-03-04")
    assert stored_days() == ["04 Mar"]
