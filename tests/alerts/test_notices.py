import pytest

from ingestion.models import Feed, Source
from newsrooms.alerts.models import Delivery, Incident
from newsrooms.alerts.notices import review_silence
from newsrooms.local.standins.server import Answer
from tests.alerts.receivers import deliver_all
from tests.factories import DAY, MINUTE, NOW, make_article

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def operator(db, web):
    web.channel()
    return web.channel(sends_notices=True)


@pytest.fixture
def source():
    Source.objects.create(network="bluesky", heard_until=NOW)
    Source.objects.update(edited_at=NOW, watched_at=NOW)


def watch(start, end, state=None, polled=False):
    """Minutes pass. With a state, the collector is running and reports it."""
    for minute in range(start, end, 5):
        now = NOW + minute * MINUTE
        if state:
            Source.objects.update(state=state, watched_at=now)
        if state == "collecting":
            Source.objects.update(heard_until=now)
        if polled:
            Feed.objects.update(polled_at=now, downloaded_at=NOW)
        review_silence(now)
        deliver_all(now)


def titles(web):
    return [payload["title"] for payload in web.payloads]


@pytest.mark.parametrize("state", ["retrying", "quiet", "refused", "starting", None])
def test_each_silence_of_a_source_is_told_once_and_so_is_its_end(web, source, state):
    for start in (0, 200):
        watch(start, start + 100, state)
        watch(start + 100, start + 200, "collecting")
    assert titles(web) == ["Gone silent: Bluesky", "Working again: Bluesky"] * 2
    assert web.payloads[0]["link"] == "http://127.0.0.1:8000/admin/ingestion/source/"


@pytest.mark.parametrize("state", ["limited", "idle", "collecting"])
def test_waiting_for_budget_or_for_an_article_is_not_silence(web, source, state):
    watch(0, 100, state)
    assert not web.calls


def test_a_restart_after_a_day_off_is_not_reported(web, source):
    watch(1440, 1450)
    watch(1450, 1500, "collecting")
    assert not web.calls
    assert not Incident.objects.exists()


def test_a_fresh_install_is_not_reported(web, feed):
    Source.objects.create(network="bluesky")
    watch(0, 100, "starting")
    assert not web.calls


def test_pausing_ends_a_silence_without_a_word(web, source):
    watch(0, 30, "retrying")
    Source.objects.update(is_active=False)
    watch(30, 100)
    assert titles(web) == ["Gone silent: Bluesky"]
    assert Incident.objects.get().ended_at


def test_a_channel_that_comes_back_is_spared_silences_that_are_over(web, source):
    web.reply = Answer(status=503)
    for start in (0, 40):
        watch(start, start + 30, "retrying")
        watch(start + 30, start + 35, "collecting")
    web.reply = Answer()
    web.calls.clear()
    watch(80, 120, "collecting")
    assert not web.calls
    assert Delivery.objects.exclude(state="waiting").count() == 4


def test_feeds_are_reported_only_when_all_that_are_active_fail(web, feed):
    second = Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?2", failures=3)
    watch(0, 60, polled=True)
    assert not web.calls
    Feed.objects.exclude(pk=second.pk).update(is_active=False)
    watch(60, 120, polled=True)
    Feed.objects.update(failures=0)
    watch(120, 180, polled=True)
    assert titles(web) == ["Gone silent: All feeds", "Working again: All feeds"]


def test_feeds_that_are_no_longer_polled_are_reported(web, feed):
    watch(0, 5, polled=True)
    watch(5, 60)
    assert [payload["data"]["cause"] for payload in web.payloads] == [
        "The feeds are not being polled."
    ]


def test_feeds_that_bring_nothing_for_days_are_reported(web, feed):
    make_article(at=NOW - 3 * DAY + 60 * MINUTE)
    watch(0, 60, polled=True)
    assert not web.calls
    watch(60, 120, polled=True)
    assert "no new article for 3 days" in web.payloads[0]["text"]
