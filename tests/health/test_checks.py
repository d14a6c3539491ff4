import pytest
from django.db import connection

from ingestion.models import Article, Feed, Source
from newsrooms.alerts.models import Channel
from newsrooms.health import storage, troubles
from tests.factories import DAY, HOUR, MINUTE, NOW, make_article, make_posts
from tests.health.conftest import checked, pulse

pytestmark = pytest.mark.django_db


def test_a_new_newsroom_is_quiet_and_is_told_what_to_add():
    pulse(NOW)
    assert troubles(NOW) == []
    for key in ("feeds", "sources", "channels"):
        assert (checked(key).state, checked(key).advice[:4]) == ("quiet", "Add ")


def test_a_stalled_worker_is_named_with_what_follows():
    pulse(NOW)
    pulse(NOW - 5 * MINUTE, ["worker"])
    assert troubles(NOW) == [
        "Worker: It has done nothing for 5 minutes, so new articles get no tags."
    ]


def test_workers_are_not_blamed_for_the_scheduler():
    pulse(NOW - HOUR)
    pulse(NOW, ["collector"])
    assert [trouble.split(":")[0] for trouble in troubles(NOW)] == ["Scheduler"]
    assert checked("worker").state == "unknown"


@pytest.mark.parametrize(
    ("fields", "state", "words"),
    [
        ({"posts_per_minute": 1200, "last_post_at": NOW}, "well", "1,200 a minute"),
        (
            {"posts_per_minute": 9, "last_post_at": NOW, "heard_until": NOW - 3 * HOUR},
            "well",
            "3 hours behind",
        ),
        ({"last_post_at": NOW - 5 * HOUR}, "quiet", "5 hours ago"),
        ({"state": "limited"}, "quiet", "budget"),
        ({"state": "refused", "is_active": False}, "quiet", "Paused"),
        ({"state": "starting", "heard_until": None, "edited_at": NOW}, "quiet", "Starting"),
        ({"state": "starting", "heard_until": None}, "broken", "Nothing is arriving"),
        ({"heard_until": NOW - HOUR}, "broken", "Nothing is arriving"),
        ({"state": "retrying"}, "warning", "Reconnecting"),
        ({"state": "retrying", "heard_until": NOW - HOUR}, "broken", "Reconnecting"),
        ({"state": "refused"}, "broken", "Refused"),
        ({"watched_at": NOW - HOUR, "posts_per_minute": 9}, "unknown", "collector"),
    ],
)
def test_a_source(fields, state, words):
    source = Source.objects.create(network="bluesky")
    well = {"state": "collecting", "edited_at": NOW - DAY, "watched_at": NOW, "heard_until": NOW}
    Source.objects.update(**well | fields)
    check = checked(f"bluesky_{source.pk}")
    assert check.state == state
    assert words in check.summary


@pytest.mark.parametrize(
    ("fields", "news", "state"),
    [
        ({}, MINUTE, "well"),
        ({}, DAY, "quiet"),
        ({}, 4 * DAY, "warning"),
        ({"polled_at": None}, 4 * DAY, "quiet"),
        ({"polled_at": None, "poll_at": NOW - HOUR}, MINUTE, "broken"),
        ({"polled_at": NOW - HOUR}, MINUTE, "broken"),
        ({"failures": 1}, MINUTE, "broken"),
        ({"failures": 1, "is_active": False}, MINUTE, "quiet"),
    ],
)
def test_the_feeds(feed, fields, news, state):
    make_article(at=NOW - news)
    Feed.objects.update(**{"polled_at": NOW} | fields)
    assert checked("feeds").state == state


def test_one_failing_feed_among_others_is_trouble_that_quotes_no_error(feed):
    pulse(NOW)
    Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?2", failures=2, last_error="Said 500")
    assert troubles(NOW) == ["Feeds: 1 feed is failing, of 2."]
    assert "Said 500" in checked("feeds").errors[0]


def test_a_backlog_is_trouble_only_when_it_is_old():
    make_article(), make_article(), make_article()
    Article.objects.filter(pk=Article.objects.first().pk).update(rank_at=NOW + DAY)
    assert (checked("ranking").state, checked("ranking").figures["waiting"]) == ("well", 2)
    assert checked("ranking", NOW + HOUR).state == "warning"
    assert checked("keywords", NOW + HOUR).state == "quiet"


@pytest.mark.parametrize(
    ("fields", "due", "state"),
    [
        ({}, None, "quiet"),
        ({"last_sent_at": NOW, "last_error_at": NOW - HOUR}, NOW, "well"),
        ({"last_sent_at": NOW - HOUR, "last_error_at": NOW}, None, "broken"),
        ({"last_sent_at": NOW}, NOW - HOUR, "warning"),
        ({"is_active": False, "last_error_at": NOW}, None, "warning"),
        ({"is_active": False, "last_error_at": NOW - 2 * DAY}, None, "quiet"),
    ],
)
def test_a_channel(fields, due, state):
    channel = Channel.objects.create(name="Desk", **fields)
    channel.deliveries.create(kind="test", first_due_at=NOW, send_at=due)
    check = checked(f"channel_{channel.pk}")
    assert (check.state, check.figures["waiting"]) == (state, bool(due))


def test_storage_is_projected_from_a_sample_of_what_is_live(monkeypatch, disk):
    with connection.cursor() as cursor:  # or earlier tests' dead rows would decide the sample
        cursor.execute("TRUNCATE ingestion_post CASCADE")
    Source.objects.create(network="bluesky", heard_from=NOW - 6 * HOUR)
    make_posts(*(f"Old news, number {n}" for n in range(2000)), at=NOW - 400 * DAY)
    make_posts(*(f"New news, number {n}" for n in range(2000)), at=NOW - HOUR)
    exact = storage.measure_storage(NOW)
    assert (exact.posts, exact.posts_a_day, exact.level) == (4000, 8000, exact.size * 14)
    assert "At 8,000 a day, that levels off" in checked("posts").summary
    assert storage.measure_storage(NOW - 5.5 * HOUR).level is None

    states = []
    for disk.free in (exact.size * 14, exact.size * 12, -1):
        disk.free += storage.LEAST_FREE
        states.append(checked("disk").state)
    assert states == ["well", "warning", "broken"]

    monkeypatch.setattr(storage, "SAMPLE_PAGES", 60)
    assert 4000 != storage.measure_storage(NOW).posts == pytest.approx(4000, rel=0.4)


def test_backups_are_missed_only_once_they_have_been_regular():
    assert checked("backups").state == "quiet"
    pulse(NOW, ["backup"])
    assert [checked("backups", NOW + days * DAY).state for days in (1, 3)] == ["well", "warning"]


def test_cited_posts_are_kept_longer_and_a_table_never_shrinks():
    assert storage.Storage(size=1000, posts=10, posts_a_day=10, cited_a_day=1).level == 15300
    assert storage.Storage(size=1000, posts=10, posts_a_day=0, cited_a_day=5).level == 1000
