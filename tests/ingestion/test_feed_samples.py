"""Real feeds and lists, against what other parsers make of them. Nothing here is fetched."""

import json
import re
from datetime import datetime

import pytest

from ingestion.articles.storing import store_articles
from ingestion.feeds.lists import import_list
from ingestion.feeds.opml import read_opml
from ingestion.feeds.parsing import parse_feed
from ingestion.models import Article, Feed
from ingestion.text.language import language_of
from ingestion.text.plain import html_to_text, one_line
from tests.factories import NOW
from tests.samples import samples

FOLDER = samples("feeds")
FILES = sorted(path for path in FOLDER.glob("*/*") if path.name != "SOURCE.txt")
EXPECTED = {*FOLDER.glob("feed-rs/*.serde.json"), *FOLDER.glob("rss-parser/*.json")}
LISTS = [path for path in FILES if path.suffix == ".opml"]
FEEDS = [path for path in FILES if path not in EXPECTED and path not in LISTS]

EMPTY_ITEMS = {"no_encoding_ISO-8859-1.xml": 1}  # no title, text or link
# Items that are an article already seen: a link given twice, or a day's page with an anchor each.
REPEATS = {
    "fnr-bbc.xml": 1,
    "DaringFireball.atom": 1,
    "DaringFireball.rss": 1,
    "OneFootTsunami.atom": 2,
    "scriptingNews.rss": 43,
}
LANGUAGES = {
    "de": "rss_1.0_iso8859 rss_2.0_spiegel encoding_ISO-8859-1 rdf_UTF8 "
    "fnr-heise fnr-tagesschau heise",
    "fr": "no_encoding_ISO-8859-1",
    "it": "rss_2.0_ilgiornale rss_2.0_ilmessaggero",
    "pt": "rss_0.91_encoding_1 rss_2.0_encoding_1 encoding uolNoticias",
    "ru": "encoding_WINDOWS-1251",
    "sk": "aktuality",
    "ur": "urdu_UTF8",
    "zh": "kc0011",
}


def each(paths):
    return pytest.mark.parametrize(
        "path", paths, ids=lambda path: f"{path.parent.name}/{path.name}"
    )


def parsed(path):
    return parse_feed(path.read_bytes(), "https://samples.example/feed", NOW)


def instant(text):
    return text and datetime.fromisoformat(text)


@each(FEEDS)
def test_every_item_of_every_feed_is_stored(path, feed):
    content = path.read_bytes()
    is_json = path.suffix == ".json"
    items = (
        json.loads(content)["items"] if is_json else re.findall(rb"<(?:item|entry)[\s>]", content)
    )
    articles = parsed(path).articles
    assert len(articles) == len(items) - EMPTY_ITEMS.get(path.name, 0) > 0
    for _ in range(2):
        store_articles(articles, NOW, feed=feed, fetch_pages=False)
    assert Article.objects.count() == len(articles) - REPEATS.get(path.name, 0)
    assert not Article.objects.filter(headline__regex="\ufffd|Ã[©£¼¤]|&[a-z]+;|</").exists()


@each(FEEDS)
def test_only_articles_in_other_languages_are_marked(path):
    expected = next((code for code, names in LANGUAGES.items() if path.stem in names.split()), "en")
    found = [
        language_of(f"{article.headline} {article.summary[:400]}", article.declared_language)
        for article in parsed(path).articles
    ]
    assert max(found, key=found.count) == expected
    assert {code == "en" for code in found} == {expected == "en"}


@each([path for path in FEEDS if path.parent.name == "feed-rs"])
def test_we_agree_with_feed_rs(path):
    expected = json.loads(path.with_suffix(".serde.json").read_bytes())
    ours = parsed(path)
    assert ours.title == expected["title"]["content"]
    for article, entry in zip(ours.articles, expected["entries"], strict=True):
        assert article.headline == one_line(entry["title"]["content"])
        link = next(link["href"] for link in entry["links"] if link["rel"] in (None, "alternate"))
        # feed-rs lower-cases the host and adds a missing slash. We keep a link as it was given.
        assert article.url.lower().rstrip("/") == link.lower().rstrip("/")
        if path.stem == "rss_2.0_nbcny":
            # feed-rs gives up on a date with no zone. We keep its day, or it would pass as new.
            assert article.published_at.date().isoformat() == "2023-12-16"
        else:
            assert article.published_at == instant(entry["published"] or entry["updated"])


@each([path for path in FEEDS if path.parent.name == "rss-parser"])
def test_we_agree_with_rss_parser(path):
    encoding = "latin-1" if path.stem == "encoding" else "utf-8"
    expected = json.loads(path.with_suffix(".json").read_text(encoding))["feed"]
    ours = parsed(path)
    assert ours.title == one_line(expected["title"])
    for article, item in zip(ours.articles, expected["items"], strict=True):
        title = one_line(item["title"])
        if path.stem == "craigslist":  # rss-parser leaves markup in titles, and we store text
            title = html_to_text(title)
        # rss-parser lost the accented letters of uolNoticias, which is not in UTF-8. We have them.
        assert re.fullmatch(re.escape(title).replace("\ufffd", "[^\ufffd]"), article.headline)
        assert (article.url, article.published_at) == (item["link"], instant(item.get("isoDate")))


@each(LISTS)
@pytest.mark.django_db
def test_every_feed_of_every_list_is_imported_once(path):
    content = path.read_bytes()
    assert len(read_opml(content)) == content.count(b"xmlUrl=") > 0
    first = import_list(content, None, rival=True)
    again = import_list(content, None, rival=True)
    assert (first.notes, first.rivals + first.kept) == ([], content.count(b"xmlUrl="))
    assert (again.rivals, Feed.objects.count()) == (0, first.rivals)
