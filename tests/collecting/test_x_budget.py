import time
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ingestion.collecting.budget import SourceMeter
from ingestion.collecting.editing import save_source
from ingestion.models import Gap, Post, Source
from ingestion.sources.base import BudgetSpentError, Purpose
from newsrooms.local.standins.x import STREAM_PATH
from tests.collecting.running import calls_to, collector, in_state, listen_for
from tests.factories import DAY, HOUR, MINUTE, NOW, eventually

MIDNIGHT = NOW.replace(hour=0)


@pytest.fixture
def clock(monkeypatch):
    moment = [MIDNIGHT]
    monkeypatch.setattr(timezone, "now", lambda: moment[0])
    return moment


def take_all(source, purpose):
    try:
        return SourceMeter(source.pk).take(purpose, 1, 10**9)
    except BudgetSpentError:
        return 0


def test_a_greedy_stream_gets_an_even_share_of_every_hour(db, clock):
    source = Source.objects.create(network="x", token="t")
    hours = [0] * 24
    for tick in range(24 * 6):
        clock[0] = MIDNIGHT + tick * 10 * MINUTE
        hours[tick // 6] += take_all(source, Purpose.STREAM)
    assert 125 <= hours[0] <= 155
    assert 27 <= min(hours[1:]) <= max(hours[1:]) <= 34
    assert 780 <= sum(hours) <= 800


def test_a_quiet_day_is_not_spent_in_one_go_and_upkeep_is_never_starved(db, clock):
    source = Source.objects.create(network="x", token="t")
    clock[0] += 20 * HOUR
    assert take_all(source, Purpose.HEAD_START) == 62
    assert take_all(source, Purpose.STREAM) == 63
    assert take_all(source, Purpose.UPKEEP) == 875


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.integers(20, 100_000),
    st.lists(st.tuples(st.integers(0, 20_000), st.sampled_from(Purpose)), max_size=20),
)
def test_no_day_ever_gives_more_than_the_limit(db, clock, limit, requests):
    Source.objects.all().delete()
    source = Source.objects.create(network="x", token="t", daily_post_limit=limit)
    days = {}
    for seconds, purpose in requests:
        clock[0] += timedelta(seconds=seconds)
        days[clock[0].date()] = days.get(clock[0].date(), 0) + take_all(source, purpose)
    assert max(days.values(), default=0) <= limit


def test_saving_a_source_does_not_forget_what_was_spent_meanwhile(db, clock):
    source = Source.objects.create(network="x", token="t")
    spent = take_all(source, Purpose.STREAM)
    save_source(source)
    assert Source.objects.get().billed_posts == spent == 125
    assert take_all(source, Purpose.STREAM) == 0


@pytest.mark.django_db(transaction=True)
def test_a_flood_at_xs_top_rate_stays_inside_the_budget_through_a_restart(x):
    listen_for("ferry strike")
    Source.objects.create(network="x", url=x.url, token=x.token)
    with collector():
        eventually(lambda: x.is_connected)
        while x.post("ferry strike"):
            time.sleep(1 / 250)
        in_state("limited")
    with collector():
        time.sleep(0.5)
        counted = Source.objects.get().billed_posts
        assert Post.objects.count() <= x.billed < counted - 50 < 250
        assert len(calls_to(x, STREAM_PATH)) == 1

        yesterday = timezone.now() - DAY
        Source.objects.update(billed_on=yesterday.date(), spent_until=yesterday)
        assert eventually(Gap.objects.first).cause == "budget"
