from datetime import UTC, datetime, time

import pytest

from newsrooms.alerts.models import Channel, Delivery
from newsrooms.alerts.schedule import queue_due_briefs
from newsrooms.local.standins.server import Answer
from tests.alerts.receivers import deliver_all
from tests.factories import DAY, HOUR, MINUTE

pytestmark = pytest.mark.django_db


def utc(month, day, hour=0, minute=0):
    return datetime(2026, month, day, hour, minute, tzinfo=UTC)


SEVEN = utc(6, 15, 6)  # in Dublin


def briefs():
    return list(Delivery.objects.order_by("pk").values_list("first_due_at", flat=True))


def test_it_is_sent_once_at_seven_to_those_who_want_it(web):
    web.channel(sends_brief=True)
    web.channel(sends_brief=True, is_active=False)
    web.channel()
    queue_due_briefs(SEVEN - MINUTE)
    assert not briefs()
    for now in (SEVEN, SEVEN, SEVEN + MINUTE):
        queue_due_briefs(now)
        deliver_all(now)
    Channel.objects.update(brief_time=time(8))
    queue_due_briefs(SEVEN + HOUR)
    assert briefs() == [SEVEN]
    assert [payload["type"] for payload in web.payloads] == ["brief.ready"]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (utc(3, 28), [utc(3, 28, 1, 30), utc(3, 29, 1, 30), utc(3, 30, 0, 30)]),
        (utc(10, 24), [utc(10, 24, 0, 30), utc(10, 25, 0, 30), utc(10, 26, 1, 30)]),
    ],
)
def test_a_time_that_the_clocks_skip_or_repeat_has_one_brief(web, start, expected):
    web.channel(sends_brief=True, brief_time=time(1, 30))
    for hour in range(60):
        queue_due_briefs(start + hour * HOUR)
    assert briefs() == expected


def test_a_little_late_is_sent_even_past_midnight_but_hours_late_is_not(web):
    web.channel(sends_brief=True, brief_time=time(23, 50))
    queue_due_briefs(utc(6, 15, 23, 30))
    queue_due_briefs(utc(6, 17, 3))
    assert briefs() == [utc(6, 15, 22, 50)]


def test_a_channel_that_comes_back_gets_only_todays(web):
    web.channel(sends_brief=True)
    web.reply = Answer(status=503)
    for day in range(3):
        queue_due_briefs(SEVEN + day * DAY)
        deliver_all(SEVEN + day * DAY)
    web.reply = Answer()
    deliver_all(SEVEN + 2 * DAY + HOUR)
    assert [row.state for row in Delivery.objects.order_by("pk")] == ["failed", "failed", "sent"]
