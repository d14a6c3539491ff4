from dataclasses import replace

import pytest

from ingestion.articles.keywords import extract_due_keywords
from ingestion.articles.pages import fetch_due_pages
from ingestion.articles.phrases import refresh_phrases
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Article, Feed, StreamPhrase
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.site import FEED_PATH, SiteArticle
from tests.factories import (
    DAY,
    FERRY_TALK,
    HEADLINE,
    HOUR,
    MINUTE,
    NOW,
    make_posts,
    rank_due,
    tags_of,
)
from tests.feeds import feed_answer, poll, rss

BODY = "Every ferry was cancelled this morning after the crews voted to stop work over their rotas."
STORY = SiteArticle("ferry", HEADLINE, "Crews have stopped work.", BODY, NOW - HOUR)
EMPTY_FEED = b'<rss version="2.0"><channel></channel></rss>'


def test_a_feed_is_polled_every_five_minutes_and_its_items_stored_once(feed, site):
    site.articles = [STORY]
    assert poll(feed) == 5 * MINUTE
    assert poll_due_feeds(NOW + 4 * MINUTE) == 0
    poll(feed)
    article = Article.objects.get()
    assert (article.headline, article.outlet, article.published_at) == (
        HEADLINE,
        feed.outlet,
        NOW - HOUR,
    )


def test_the_body_comes_from_the_page_without_its_furniture(feed, site):
    site.articles = [STORY]
    poll(feed)
    fetch_due_pages(NOW)
    article = Article.objects.get()
    assert BODY in article.body
    assert "fictional" not in article.body
    assert fetch_due_pages(NOW + DAY) == 0


@pytest.mark.parametrize(
    ("page", "error"),
    [
        (Answer(status=402), "answered 402"),
        (Answer(status=403), "answered 403"),
        (Answer(b"%PDF-1.7", headers={"Content-Type": "application/pdf"}), "not a web page"),
        (Answer(b"<html><body></body></html>"), "No article text"),
        (Answer(bytes(10_000_001)), "larger than"),
    ],
)
def test_an_article_whose_page_fails_is_still_linked(feed, site, page, error):
    site.articles = [STORY]
    site.scripted["/ferry"] = page
    make_posts(*FERRY_TALK)
    poll(feed)
    fetch_due_pages(NOW)
    extract_due_keywords(NOW)
    rank_due()
    article = Article.objects.get()
    assert error in article.page_error
    assert tags_of(article)[0] == "ferrystrike"


def test_an_article_whose_page_is_only_a_paywall_is_still_linked(feed, site):
    offer = "Subscribe today to keep reading. Unlimited access costs one euro for your first month."
    site.articles = [replace(STORY, body=offer)]
    make_posts(*FERRY_TALK)
    poll(feed)
    fetch_due_pages(NOW)
    extract_due_keywords(NOW)
    rank_due()
    assert tags_of(Article.objects.get())[0] == "ferrystrike"


def test_a_new_feeds_old_items_are_stored_but_not_listened_for(feed, site):
    old = [
        SiteArticle(f"{age}", "Storm closes bridge", "", "", NOW - age * DAY) for age in (2, 9, 30)
    ]
    site.articles = [STORY, *old]
    poll(feed)
    extract_due_keywords(NOW)
    refresh_phrases(NOW)
    assert Article.objects.count() == 4
    assert Article.objects.current(NOW).get().headline == HEADLINE
    assert {phrase.article.headline for phrase in StreamPhrase.objects.all()} == {HEADLINE}


@pytest.mark.parametrize(
    ("date", "age"),
    [
        ("Mon, 15 Jun 2026 11:00:00 BST", 2 * HOUR),
        ("Mon, 15 Jun 2026 11:00:00 CEST", 3 * HOUR),
        ("Mon, 15 Jun 2026 11:00:00 IST", 0 * HOUR),  # Irish, Indian or Israeli
        ("Mon, 15 Jun 2026 17:00:00 GMT", 0 * HOUR),
        ("", 0 * HOUR),
    ],
)
def test_a_date_is_the_right_instant_or_else_the_time_first_seen(feed, site, date, age):
    item = f"<item><title>T</title><link>/1</link><pubDate>{date}</pubDate></item>"
    site.scripted[FEED_PATH] = Answer(rss(item))
    poll(feed)
    poll(feed)
    assert Article.objects.get().published_at == NOW - age


def test_a_new_headline_and_slug_under_one_guid_redo_one_articles_keywords(feed, site):
    for slug, headline in (("old", HEADLINE), ("new", "The storm closes the bridge")):
        item = f'<title>{headline}</title><link>/{slug}</link><guid isPermaLink="false">7</guid>'
        site.scripted[FEED_PATH] = Answer(rss(f"<item>{item}</item>"))
        poll(feed)
        extract_due_keywords(feed.polled_at)
    article = Article.objects.get()
    assert [keyword.text for keyword in article.keywords.all()] == ["storm", "bridge"]
    for slug in ("old", "new"):
        assert Article.objects.at_url(f"{site.url}/{slug}").get() == article


def test_a_link_in_a_feed_cannot_reach_another_private_host(feed, site):
    link = site.url.replace("127.0.0.1", "localhost") + "/inside"
    item = f"<item><title>Inside</title><link>{link}</link></item></channel>"
    site.scripted[FEED_PATH] = Answer(EMPTY_FEED.replace(b"</channel>", item.encode()))
    poll(feed)
    fetch_due_pages(NOW)
    assert "private network" in Article.objects.get().page_error
    assert [call.path for call in site.calls] == [FEED_PATH]


def test_a_corrected_headline_gets_new_keywords(feed, site):
    for headline in (HEADLINE, "The storm closes the bridge"):
        site.articles = [replace(STORY, headline=headline, summary="")]
        poll(feed)
        extract_due_keywords(feed.polled_at)
    assert [keyword.text for keyword in Article.objects.get().keywords.all()] == ["storm", "bridge"]


def test_a_day_of_failures_backs_off_to_a_cap_and_recovers(feed, site):
    site.scripted[FEED_PATH] = Answer(status=500)
    assert [poll(feed) / MINUTE for _ in range(28)] == [5, 10, 20, 40, *[60] * 24]
    assert feed.last_error == "The site answered 500."
    site.scripted.clear()
    assert poll(feed) == 5 * MINUTE
    assert (feed.failures, feed.last_error) == (0, "")


def test_one_bad_feed_does_not_stop_another(feed, site):
    site.articles = [STORY]
    site.scripted["/home"] = Answer(b"<html>Welcome</html>")
    bad = Feed.objects.create(outlet=feed.outlet, url=f"{site.url}/home", poll_at=NOW - HOUR)
    assert poll_due_feeds(NOW) == 2
    bad.refresh_from_db()
    assert "No feed was found" in bad.last_error
    assert Article.objects.count() == 1


@pytest.mark.parametrize(
    ("header", "wait"),
    [("7200", 2 * HOUR), ("Mon, 15 Jun 2026 15:00:00 GMT", 3 * HOUR), ("soon", 5 * MINUTE)],
)
def test_retry_after_is_obeyed(feed, site, header, wait):
    site.scripted[FEED_PATH] = Answer(status=429, headers={"Retry-After": header})
    assert poll(feed) == wait


def test_polls_are_conditional_but_not_for_ever(feed, site):
    site.scripted[FEED_PATH] = Answer(EMPTY_FEED, headers={"ETag": '"one"'})
    poll(feed)
    site.scripted[FEED_PATH] = Answer(status=304)
    assert {poll(feed) for _ in range(12)} == {5 * MINUTE}
    sent = [call.headers.get("if-none-match") for call in site.calls]
    assert sent == [None, *['"one"'] * 11, None]


def test_an_etag_that_never_changes_hides_news_for_an_hour_at_most(feed, site, monkeypatch):
    current = feed_answer(ETag='"stuck"')
    monkeypatch.setattr(
        site,
        "answer",
        lambda call: Answer(status=304) if "if-none-match" in call.headers else current,
    )
    poll(feed)
    current = feed_answer("news", ETag='"stuck"')
    for _ in range(12):
        poll(feed)
    assert Article.objects.get().first_seen_at == NOW + HOUR


@pytest.mark.parametrize(("status", "next_asked"), [(301, "/new"), (308, "/new"), (302, FEED_PATH)])
def test_only_a_permanent_move_is_remembered(feed, site, status, next_asked):
    site.scripted[FEED_PATH] = Answer(status=status, headers={"Location": "/new"})
    site.scripted["/new"] = Answer(EMPTY_FEED)
    poll(feed)
    site.calls.clear()
    poll(feed)
    assert site.calls[0].path == next_asked


def test_a_feed_that_is_gone_is_not_polled_again(feed, site):
    site.scripted[FEED_PATH] = Answer(status=410)
    poll(feed)
    assert "gone for good" in feed.last_error
    assert poll_due_feeds(NOW + DAY) == 0


def test_a_feed_with_a_login_keeps_sending_it_after_a_move(feed, site):
    feed.url = feed.url.replace("//", "//desk:secret@")
    feed.save()
    site.scripted[FEED_PATH] = Answer(status=301, headers={"Location": "/new"})
    site.scripted["/new"] = Answer(EMPTY_FEED)
    poll(feed)
    poll(feed)
    assert [call.path for call in site.calls] == [FEED_PATH, "/new"] * 2
    assert all("authorization" in call.headers for call in site.calls)
    assert "secret" not in feed.url_without_password + feed.moved_to


def test_a_move_that_was_undone_is_forgotten_though_the_feed_is_unchanged(feed, site):
    poll(feed)
    Feed.objects.update(moved_to=f"{site.url}/mistake")
    site.scripted["/mistake"] = Answer(status=404)
    poll(feed)
    poll(feed)
    assert (feed.failures, feed.moved_to) == (0, "")
