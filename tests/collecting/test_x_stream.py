"""The real collector and tweepy, against the X stand-in."""

import json
import time
from contextlib import ExitStack

import pytest
from django.db import connection
from django.utils import timezone

from ingestion.collecting.budget import SourceMeter
from ingestion.collecting.editing import save_source
from ingestion.models import Post, Source, StreamPhrase
from ingestion.sources.base import Setup, SourceError
from ingestion.sources.x import transport
from ingestion.sources.x.connector import XConnector
from newsrooms.local.standins.server import Answer
from newsrooms.local.standins.x import STREAM_PATH, problem
from tests.collecting.running import calls_to, collector, in_state, listen_for, stored
from tests.factories import DAY, eventually, x_post

pytestmark = pytest.mark.django_db(transaction=True)

FOREIGN_RULE = {"id": "1", "value": "cats"}


@pytest.fixture
def source(x):
    listen_for("ferry strike")
    return Source.objects.create(network="x", url=x.url, token=x.token)


def deliver(x, text):
    eventually(lambda: x.would_carry(text) and x.post(text))
    eventually(lambda: stored(text))


def connections(x):
    return len(calls_to(x, STREAM_PATH))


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
        listen_for("ferry strike", "flood barrier", "cup final")
        deliver(x, "cup final")
        assert x.rules[1] == kept
        listen_for("ferry strike", "whale estuary", "cup final")
        deliver(x, "a whale in the estuary")
        eventually(lambda: not x.would_carry("flood barrier"))
        deliver(x, "cats, by a rule that has no tag")
    assert x.rules[0] == FOREIGN_RULE
    assert [rule["value"] for rule in x.rules[1:]] == [
        '(("cup" "final")) lang:en',
        '(("ferry" "strike") OR ("whale" "estuary")) lang:en',
    ]
    assert connections(x) == 1


@pytest.mark.parametrize("voids_batch", [False, True])
def test_a_refused_rule_is_shown_and_the_rest_still_work(x, source, voids_batch):
    x.refusal_voids_batch = voids_batch
    x.refused_words = {"flood"}
    listen_for("ferry strike", "flood barrier")
    with collector():
        deliver(x, "ferry strike")
        assert 'UnprocessableEntity: (("flood"' in in_state("collecting").last_error


def test_at_the_cap_on_rules_an_old_one_makes_room_for_a_new_one(x, source):
    x.most_rules = 1
    with collector():
        deliver(x, "ferry strike")
        listen_for("cup final")
        deliver(x, "cup final")


def test_bad_lines_are_skipped_without_reconnecting(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        for line in (b'{"data": {"id": "1", "te', b"[]", b'{"data": {"id": 5}}', b'{"new": 1}'):
            x.send_line(line)
        deliver(x, "ferry strike")
    assert (connections(x), Source.objects.get().unreadable) == (1, 4)


def test_it_reconnects_when_x_hangs_up(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        x.streams.hang_up()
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
def test_errors_back_off_as_x_asks(x, source, status, waits):
    x.stream_faults = [problem(status, "Trouble")]
    with pytest.raises(SourceError, match=f"{status}.*Trouble") as caught:
        XConnector(Setup(x.url, x.token, SourceMeter(source.pk))).listen(print)
    assert [caught.value.backoff.seconds(failures) for failures in (0, 1, 5000)] == waits


@pytest.mark.parametrize(("status", "cause"), [(401, "token"), (402, "credits"), (403, "plan")])
def test_a_refusal_stops_the_source_until_it_is_saved_again(x, source, status, cause, caplog):
    x.stream_faults = [problem(status, "No")]
    with collector():
        assert cause in in_state("refused").last_error
        time.sleep(0.5)
        assert connections(x) == 1
        save_source(source)
        deliver(x, "ferry strike")
    assert x.token not in caplog.text


def test_a_source_is_paused_without_a_restart(x, source):
    with collector():
        eventually(lambda: x.is_connected)
        source.is_active = False
        source.save()
        eventually(lambda: not x.is_connected)


def test_the_reset_time_of_a_rate_limit_is_waited_for(x, source):
    x.stream_faults = [
        Answer(status=429, headers={"x-rate-limit-reset": f"{time.time() + 500:.0f}"})
    ]
    with pytest.raises(SourceError) as caught:
        XConnector(Setup(x.url, x.token, SourceMeter(source.pk))).listen(print)
    assert 490 < caught.value.backoff.seconds(0) < 510


def test_a_token_that_x_repeats_in_an_error_is_not_shown_or_logged(x, source, caplog):
    x.stream_faults = [problem(500, f"Bad header: Bearer {x.token}")]
    with collector():
        error = in_state("retrying").last_error
    assert "Bearer [token]" in error
    assert x.token not in error + caplog.text


def test_two_collectors_open_one_stream(x, source):
    with collector(), collector():
        deliver(x, "ferry strike")
        time.sleep(0.5)
        assert connections(x) == 1  # before they stop, since the later one may take over


def test_a_second_collector_takes_over_when_the_first_stops(x, source):
    with ExitStack() as first:
        first.enter_context(collector())
        deliver(x, "ferry strike")
        with collector():
            first.close()
            eventually(lambda: connections(x) == 2)
            deliver(x, "ferry strike, again")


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


@pytest.mark.parametrize("days", [1, -900])
def test_a_post_dated_ahead_or_years_ago_takes_the_time_it_came(x, source, days):
    started = timezone.now()
    ahead = x_post("Ferry strike tomorrow", started + days * DAY)
    with collector():
        eventually(lambda: x.is_connected)
        x.send_line(json.dumps({"data": ahead}).encode())
        eventually(lambda: stored(ahead["text"]))
    assert started <= Post.objects.get().created_at <= timezone.now()
