from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from ingestion.text.written_dates import date_readings

DUBLIN = ZoneInfo("Europe/Dublin")


@pytest.mark.parametrize(
    "text",
    [
        "2026-06-15T12:30:00.000Z",
        "2026-06-15 13:30",
        "2026-06-15 12:30:00 UTC",
        "2026/06/15 14:30:00 +02",
        "15/06/2026 13:30",
        "15.6.2026, 13:30",
        "6/15/26 1:30 PM",
        "15-Jun-26 13:30",
        "June 15th, 2026 at 1:30\u202fp.m.",
        "Jun. 15, 2026 8:30 AM EDT",
        "Monday, 15 June 2026 2:30 pm CEST",
        "Mon Jun 15 2026 13:30:00 GMT+0100",
        "Mon Jun 15 12:30:00 +0000 2026",
        "Mon, 15 Jun 2026 18:00:00 +05:30",
        "1781526600",
        "1781526600000",
        "46188.5625",
        "46188,5625",
    ],
)
def test_one_moment_however_it_is_written(text):
    assert set(date_readings(text, DUBLIN).values()) == {datetime(2026, 6, 15, 12, 30, tzinfo=UTC)}


@pytest.mark.parametrize(("clock", "hour"), [("12:05 AM", 0), ("12:05 PM", 12)])
def test_twelve_starts_each_half_of_the_day(clock, hour):
    assert date_readings(f"15 Jan 2026 {clock}", UTC)["dmy"].hour == hour


@pytest.mark.parametrize("text", ["2026-01-31T24:00:00Z", "31 Jan 2026 24:00", "31/1/2026 24:00"])
def test_twenty_four_hours_is_the_end_of_the_day(text):
    assert date_readings(text, UTC)["dmy"].isoformat() == "2026-02-01T00:00:00+00:00"


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("01/02/2026", {"dmy": "2026-02-01", "mdy": "2026-01-02"}),
        ("13/02/2026", {"dmy": "2026-02-13"}),
        ("13-02-26", {"dmy": "2026-02-13", "ymd": "2013-02-26"}),
    ],
)
def test_every_order_that_fits_is_offered(text, days):
    readings = date_readings(text, UTC)
    assert {order: str(moment.date()) for order, moment in readings.items()} == days


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("June 2026", "not a date like"),
        ("31 Jan 2026 24:30", "impossible time"),
        ("9999-12-31 24:00", "impossible time"),
        ("15 June", "not a date like"),
        ("30:00.0", "not a date like"),
        ("2026", "not a date like"),
        ("31/02/2026", "not a day in the calendar"),
        ("15 Juin 2026", "not a day in the calendar"),
        ("15/06/2026 25:00", "impossible time"),
        ("15/06/2026 13:30 IST", "zone .* is unclear"),
        ("Mon Jun 15 13:30:00 IST 2026", "zone .* is unclear"),
        ("15 Jun 2026 13:30 Asia/Tokyo", "zone .* is unclear"),
        ("15 Jun 2026 1:30 PM (Tokyo)", "not a date like"),
        ("15/06/1926", "out of range"),
    ],
)
def test_nothing_is_filled_in_or_passed_over(text, cause):
    with pytest.raises(ValueError, match=cause):
        date_readings(text, DUBLIN)
