import pytest

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.models import Article, Feed, Outlet
from tests.factories import HOUR, NOW


def item(path, headline="Ferry strike", **fields):
    return IncomingArticle(f"https://lantern.example{path}", headline, **fields)


def store(feed, *items):
    return store_articles(items, NOW, feed=feed, fetch_pages=False)


def test_a_new_headline_and_slug_under_one_guid_is_one_article(feed):
    store(feed, item("/old", guid="1"))
    assert store(feed, item("/new", "Ferry strike ends", guid="1")).updated == 1
    article = Article.objects.get()
    assert (article.headline, article.url) == ("Ferry strike ends", "https://lantern.example/new")
    for path in ("/old", "/new"):
        assert Article.objects.at_url(f"https://lantern.example{path}").get() == article


def test_items_that_share_a_guid_are_separate_articles(feed):
    for _ in range(2):
        store(feed, *(item(f"/{number}", guid="same") for number in range(10)))
    assert Article.objects.count() == 10


def test_a_second_feed_neither_doubles_nor_rewrites_an_article(feed):
    other = Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?politics")
    store(feed, item("/ferry", guid="1"))
    store(other, item("/ferry/?utm_source=politics", "Worded otherwise", guid="2"))
    assert Article.objects.get().headline == "Ferry strike"


@pytest.mark.parametrize(
    "url",
    [
        "https://lantern.example/ferry?utm_source=rss&utm_medium=feed",
        "https://www.lantern.example/ferry",
        "http://lantern.example/ferry",
        "https://lantern.example/ferry#top",
        "https://lantern.example/ferry/",
    ],
)
def test_other_spellings_of_an_address_are_one_article(feed, url):
    store(feed, item("/ferry"))
    assert store(feed, IncomingArticle(url, "Ferry strike")).new == 0


def test_a_query_that_names_the_article_keeps_two_apart(feed):
    assert store(feed, item("/story?id=1"), item("/story?id=2")).new == 2


def test_one_headline_from_two_outlets_or_on_two_days_is_separate_articles(feed):
    rival = Feed.objects.create(outlet=Outlet.named("Courier"), url=f"{feed.url}?courier")
    store(feed, item("/monday", guid="1", published_at=NOW - 24 * HOUR))
    store(feed, item("/tuesday", guid="2", published_at=NOW))
    store(rival, IncomingArticle("https://courier.example/tuesday", "Ferry strike", guid="2"))
    assert Article.objects.count() == 3


def test_feeds_may_use_the_same_guids(feed):
    other = Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?politics")
    store(feed, item("/a", guid="1"))
    store(other, item("/b", guid="1"))
    assert Article.objects.count() == 2


def test_one_address_twice_in_a_batch_is_one_article(feed):
    assert store(feed, item("/ferry"), item("/ferry#comments")).new == 1


@pytest.mark.parametrize("published_at", [None, NOW + 3 * HOUR])
def test_a_missing_or_future_date_becomes_the_time_first_seen(feed, published_at):
    store(feed, item("/ferry", published_at=published_at))
    assert Article.objects.get().published_at == NOW


def test_a_feed_takes_over_an_imported_article_and_keeps_what_it_lacks(feed):
    store(None, item("/ferry", summary="Crews stop work."))
    store(feed, item("/ferry", "Ferry strike ends"))
    article = Article.objects.get()
    assert (article.feed, article.headline) == (feed, "Ferry strike ends")
    assert article.summary == "Crews stop work."


def headlines():
    return sorted(Article.objects.values_list("headline", flat=True))


def test_an_address_reused_for_a_later_story_is_a_new_article(feed):
    monday = item("/live", "Live: ferry strike", guid="1", published_at=NOW - 48 * HOUR)
    today = item("/live", "Live: flood vote", guid="2", published_at=NOW)
    for items in ([monday], [today], [today, monday]):
        store(feed, *items)
    assert headlines() == ["Live: ferry strike", "Live: flood vote"]
    assert Article.objects.at_url(today.url).get().published_at == NOW


def test_guids_that_are_only_positions_overwrite_nothing(feed):
    store(feed, item("/ferry", guid="1"))
    store(feed, item("/whale", "Whale seen", guid="1"), item("/ferry", guid="2"))
    assert headlines() == ["Ferry strike", "Whale seen"]


def test_a_guid_reused_for_a_later_unrelated_story_overwrites_nothing(feed):
    store(feed, item("/ferry", guid="latest", published_at=NOW - HOUR))
    store(feed, item("/whale", "Whale seen", guid="latest", published_at=NOW))
    assert headlines() == ["Ferry strike", "Whale seen"]


def test_a_deleted_article_is_brought_back_by_an_import_but_not_by_its_feed(feed):
    store(feed, item("/ferry", guid="1"))
    Article.objects.all().delete()
    assert store(feed, item("/ferry", guid="1")).new == 0
    assert [store(None, item("/ferry")).new for _ in range(2)] == [1, 0]
