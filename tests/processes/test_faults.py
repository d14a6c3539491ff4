"""Every process is killed in the middle of its work, and the day ends as if none had been.

Starting the product is most of the cost, so this is one scenario. Only the clock is put forward.
"""

from collections import Counter

import pytest
from django.db import connection

from ingestion.articles.keywords import extract_due_keywords
from ingestion.articles.pages import fetch_due_pages
from ingestion.feeds.polling import poll_due_feeds
from ingestion.models import Feed
from ingestion.posts.intake import Intake
from ingestion.sources.bluesky.events import read_jetstream_event
from ingestion.timing import POLL_INTERVAL
from newsrooms.local.standins import bluesky as jetstream
from tests.alerts.receivers import WebReceiver
from tests.factories import DAY, rank_due
from tests.processes.clock import Clock
from tests.processes.news_day import STORIES, NewsDay
from tests.processes.saboteur import Saboteur, soon

SET_UP = """
from django.core.management import call_command
from newsrooms.alerts.channels.webhook import new_signing_secret as secret
from newsrooms.alerts.models import Channel
call_command("add_source", "bluesky", url={bluesky!r})
call_command("add_feed", {feed!r})
Channel.objects.create(
    name="Desk", kind="webhook", address={receiver!r}, may_be_private=True, signing_secret=secret()
)
"""
PAIRS = """
    SELECT article.url, name, round(score::numeric, 4), recommended FROM linking_pair
    JOIN ingestion_article AS article ON article.id = article_id
    JOIN ingestion_hashtag AS tag ON tag.id = hashtag_id
    ORDER BY 1, 2
"""
ALERTS = "SELECT url FROM alerts_alert JOIN ingestion_article AS one ON one.id = article_id"
SENT = "SELECT key::text FROM alerts_delivery WHERE kind = 'alert' AND state = 'sent'"
UNFINISHED = """
    SELECT FROM ingestion_article
    WHERE fetch_page_at IS NOT NULL OR id NOT IN (SELECT article_id FROM linking_membership)
    OR id NOT IN (SELECT article_id FROM linking_ranking)
"""


@pytest.fixture
def clock(newsroom, monkeypatch):
    clock = Clock(newsroom.folder / "clock", newsroom.env)
    monkeypatch.setattr(jetstream, "time", clock)
    return clock


@pytest.fixture
def day(site, clock):
    with jetstream.BlueskyStandIn() as bluesky:
        day = NewsDay(site, bluesky)
        yield day
        day.over.set()


@pytest.fixture
def receiver():
    with WebReceiver() as receiver:
        yield receiver


def undisturbed_pairs(day, now):
    """The same feed and stream, through the same steps, in the test's own database."""
    Feed.objects.update(poll_at=now)
    for step in (poll_due_feeds, fetch_due_pages, extract_due_keywords):
        step(now)
    Intake.of(map(read_jetstream_event, day.bluesky.events)).store(now)
    rank_due(now)
    with connection.cursor() as cursor:
        cursor.execute(PAIRS)
        return cursor.fetchall()


def test_nothing_is_lost_or_done_twice(newsroom, clock, day, receiver, feed):
    def alerts_received():
        calls = zip(receiver.ids, receiver.payloads, strict=False)
        return Counter(id for id, payload in calls if payload["type"].startswith("alert"))

    def pass_time():
        """Enough for the feed's next poll, and for a dead worker's leases to run out."""
        clock.skip(POLL_INTERVAL)

    ferry, library, whale, tram, cheese = STORIES
    newsroom.up()
    saboteur = Saboteur(newsroom)
    addresses = {"bluesky": day.bluesky.url, "feed": feed.url, "receiver": receiver.url}
    newsroom.run("shell", "-c", SET_UP.format(**addresses))
    soon(lambda: day.bluesky.is_connected)
    day.chatter.start()
    soon(lambda: saboteur.rows("SELECT FROM ingestion_post LIMIT 1"))

    with saboteur.killing("collector", while_writing="ingestion_posttag"):
        for story in (ferry, library):
            day.publish(story)
        pass_time()

    # The message has arrived, but its sender does not live to hear so.
    receiver.may_answer.clear()
    day.share(ferry)
    soon(alerts_received)
    is_back = saboteur.kill("fetcher")
    receiver.may_answer.set()
    soon(is_back)

    with saboteur.killing("worker", while_writing="linking_pair"):
        day.publish(whale)
        pass_time()
    soon(lambda: len(saboteur.rows(SENT)) == 1)

    # The alert has been written, but not yet its message.
    with saboteur.killing("postgres", while_writing="alerts_delivery"):
        day.share(library)
        pass_time()

    day.share(whale)
    for is_back in [saboteur.kill(name) for name in ("beat", "valkey", "web")]:
        soon(is_back)
    pass_time()
    soon(lambda: len(saboteur.rows(SENT)) == 3)

    saboteur.empty_the_broker()
    pass_time()  # which also makes every pulse so far too old to count
    soon(lambda: not saboteur.rows(UNFINISHED) and newsroom.is_healthy())

    with saboteur.second("worker", "fetcher", "collector"):
        keywords_written = saboteur.last_id("ingestion_keyword")
        day.publish(tram)
        day.publish(cheese)
        day.share(tram, 120)  # since 24 has by now become the usual
        pass_time()
        soon(lambda: len(saboteur.rows("SELECT FROM linking_ranking")) == len(STORIES))
        soon(lambda: not saboteur.rows(UNFINISHED) and len(saboteur.rows(SENT)) == 4)
        day.end()
        sent = sorted(
            f"at://{one['did']}/{jetstream.POST}/{one['commit']['rkey']}"
            for one in day.bluesky.events
        )
        soon(lambda: saboteur.column("SELECT external_id FROM ingestion_post") == sent)

        # Two of each: one connection to the stream, one fetch of a page, one set of keywords.
        assert sum(len(one.queues) for one in day.bluesky.streams.values()) == 1
        fetches = Counter(call.path for call in day.site.calls)
        assert [fetches[f"/{story.lower()}"] for story in (tram, cheese)] == [1, 1]
        written_since = f"SELECT FROM ingestion_keyword WHERE id > {keywords_written}"
        assert saboteur.last_id("ingestion_keyword") - keywords_written == len(
            saboteur.rows(written_since)
        )

        clock.skip(DAY)
        soon(lambda: not saboteur.rows("SELECT FROM ingestion_article WHERE rank_at IS NOT NULL"))

    pairs = saboteur.rows(PAIRS)
    assert pairs == undisturbed_pairs(day, clock.now())
    recommended = {(url, tag) for url, tag, _, is_recommended in pairs if is_recommended}
    assert recommended == {(day.address(story), story.lower()) for story in STORIES}

    assert saboteur.column(ALERTS) == sorted(map(day.address, (ferry, library, whale, tram)))
    assert saboteur.column(SENT) == sorted(alerts_received())
    # Only the message whose sender was killed comes again, and under the same id.
    assert list(alerts_received().values()) == [2, 1, 1, 1]
    assert not saboteur.rows("SELECT FROM ingestion_gap")
    assert not saboteur.rows("SELECT FROM ingestion_setback WHERE is_set_aside")
