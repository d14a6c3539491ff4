"""The real collector and tweepy, against the X stand-in."""

import json
import threading
import time
from contextlib import contextmanager

import pytest
from django.db import connection
from django.utils import timezone

from ingestion.models import Post, Source, StreamPhrase
from ingestion.posts import runner
from ingestion.posts.collector import collect
from ingestion.sources.base import SourceError
from ingestion.sources.x import transport
from ingestion.sources.x.stream import XConnector, rule_for
from newsrooms.local.standins.x import STREAM_PATH, problem
from tests.factories import DAY, eventually, make_article, x_post

pytestmark = pytest.mark.django_db(transaction=True)

FOREIGN_RULE = {"id": "1", "value": "cats"}


@pytest.fixture(autouse=True)
def quick_clock(monkeypatch):
    monkeypatch.setattr(runner, "TICK_SECONDS", 0.05)
    monkeypatch.setattr("ingestion.posts.collector.WATCH_SECONDS", 0.05)
    monkeypatch.setattr(XConnector, "follow_seconds", 0.05)


@pytest.fixture
def source(x):
    listen_for("ferry strike")
    return Source.objects.create(network="x", url=x.url, token=x.token)


def listen_for(*phrases):
    article = make_article()
    for position, text in enumerate(phrases):
        StreamPhrase(position=position, text=text, article=article).save()


@contextmanager
def collector():
    stop = threading.Event()
    thread = threading.Thread(target=collect, args=[stop])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(10)
        assert not thread.is_alive()


def stored(text):
    return Post.objects.filter(text=text).exists()


def deliver(x, text):
    eventually(lambda: x.post(text))
    eventually(lambda: stored(text))


def in_state(state):
    return eventually(lambda: Source.objects.filter(state=state).first())


def connections(x):
    return sum(call.path == STREAM_PATH for call in x.calls)


def test_headline_words_are_never_operators():
    assert rule_for("bank of england") == '"bank" "england" lang:en'


def test_matching_posts_are_stored(x, source):
    with collector():
        deliver(x, "Strike stops the ferry #FerryStrike")
        assert not x.post("Only a ferry")
        assert in_state("collecting").last_post_at
    assert Post.objects.get().tags == ["ferrystrike"]


def test_nothing_is_contacted_until_there_is_a_phrase(x, source):
    StreamPhrase.objects.all().delete()
    with collector():
        in_state("idle")
        assert x.calls == []
        listen_for("ferry strike")
        deliver(x, "ferry strike")


def test_rules_follow_the_list_without_reconnecting_or_touching_others(x, source):
    x.rules = [FOREIGN_RULE]
    listen_for("ferry strike", "flood barrier")
    with collector():
        deliver(x, "ferry strike")
        kept = x.rules[1]
        listen_for("ferry strike", "cup final")
        deliver(x, "cup final")
        deliver(x, "cats, by a rule that has no tag")
    assert x.rules[:2] == [FOREIGN_RULE, kept]
    assert [rule["value"] for rule in x.rules[2:]] == ['"cup" "final" lang:en']
    assert connections(x) == 1


@pytest.mark.parametrize("voids_batch", [False, True])
def test_a_refused_rule_is_shown_and_the_rest_still_work(x, source, voids_batch):
    x.refusal_voids_batch = voids_batch
    x.refused_words = {"flood"}
    listen_for("ferry strike", "flood barrier")
    with collector():
        deliver(x, "ferry strike")
        assert 'UnprocessableEntity: "flood"' in in_state("collecting").last_error


def test_bad_lines_are_skipped_without_reconnecting(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        for line in (b'{"data": {"id": "1", "te', b"[]", b'{"data": {"id": 5}}', b'{"new": 1}'):
            x.send_line(line)
        deliver(x, "ferry strike")
    assert connections(x) == 1


def test_it_reconnects_when_x_hangs_up(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        x.hang_up()
        eventually(lambda: connections(x) == 2)
        deliver(x, "ferry strike")


def test_it_reconnects_when_the_stream_goes_silent(x, source, monkeypatch, caplog):
    monkeypatch.setattr(transport, "SILENT_SECONDS", 0.3)
    x.keeps_alive = False
    with collector():
        eventually(lambda: connections(x) >= 2)
    assert "went silent" in caplog.text


def test_stopping_does_not_wait_for_a_silent_stream(x, source):
    x.keeps_alive = False
    with collector():
        in_state("collecting")


@pytest.mark.parametrize(("status", "waits"), [(503, [5, 10, 320]), (429, [60, 120, 960])])
def test_errors_back_off_as_x_asks(x, status, waits):
    x.stream_faults = [problem(status, "Trouble")]
    with pytest.raises(SourceError, match=f"{status}.*Trouble") as caught:
        XConnector(x.url, x.token).listen(lambda delivery: True)
    assert [caught.value.backoff.seconds(failures) for failures in (0, 1, 5000)] == waits


@pytest.mark.parametrize(("status", "cause"), [(401, "token"), (402, "credits"), (403, "plan")])
def test_a_refusal_stops_the_source_until_it_is_saved_again(x, source, status, cause, caplog):
    x.stream_faults = [problem(status, "No")]
    with collector():
        assert cause in in_state("refused").last_error
        time.sleep(0.5)
        assert connections(x) == 1
        source.start_afresh()
        source.save()
        deliver(x, "ferry strike")
    assert x.token not in caplog.text


def test_a_source_is_paused_without_a_restart(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        source.is_active = False
        source.save()
        eventually(lambda: not x.is_connected)


def test_the_daily_limit_holds_through_a_restart_and_lifts_next_day(x, source):
    Source.objects.update(daily_post_limit=3)
    with collector():
        eventually(lambda: x.is_connected)
        for number in range(10):
            x.post(f"ferry strike {number}")
        assert in_state("limited").billed_posts == Post.objects.count() == 3
    Source.objects.update(state="starting")
    with collector():
        limited = in_state("limited")
        assert connections(x) == 1
        eventually(lambda: not x.is_connected)
        Source.objects.update(billed_on=limited.billed_on - DAY)
        deliver(x, "ferry strike, a day later")
    assert Source.objects.get().billed_posts == 1


def test_two_collectors_open_one_stream(x, source):
    with collector(), collector():
        deliver(x, "ferry strike")
        time.sleep(0.5)
    assert connections(x) == 1


def test_it_carries_on_after_losing_the_database(x, source):
    with collector():
        deliver(x, "ferry strike")
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        eventually(lambda: connections(x) == 2)
        deliver(x, "ferry strike, again")


def test_a_post_dated_ahead_of_our_clock_takes_the_time_it_came(x, source):
    ahead = x_post("Ferry strike tomorrow", timezone.now() + DAY)
    with collector():
        eventually(lambda: x.is_connected)
        x.send_line(json.dumps({"data": ahead}).encode())
        eventually(lambda: stored(ahead["text"]))
    assert Post.objects.get().created_at <= timezone.now()
