from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from ingestion.text.dates import parse_instant


@pytest.mark.parametrize(
    "text",
    [
        "2026-06-15T12:00:00Z",
        " 2026-06-15 14:00:00+02:00 ",
        "Mon, 15 Jun 2026 12:00:00 GMT",
        "Mon, 15 Jun 2026 12:00:00 -0000",
        "Mon, 15 Jun 2026 13:00:00 BST",
        "Mon, 15 Jun 2026 14:00:00 CEST",
        "15 Jun 2026 08:00 EDT",
    ],
)
def test_a_clear_date_gives_the_right_instant(text):
    assert parse_instant(text) == datetime(2026, 6, 15, 12, tzinfo=UTC)


def test_a_date_without_a_zone_takes_the_one_offered():
    instant = parse_instant("2026-06-15 13:00", ZoneInfo("Europe/Dublin"))
    assert instant == datetime(2026, 6, 15, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Mon, 15 Jun 2026 13:00:00 IST", "zone .* is unclear"),
        ("2026-06-15 13:00", "no time zone"),
        ("01/02/2026", "not a date like"),
        ("0001-01-01T00:00:00+05:00", "out of range"),
    ],
)
def test_an_unclear_date_is_never_guessed(text, cause):
    with pytest.raises(ValueError, match=cause):
        parse_instant(text)
