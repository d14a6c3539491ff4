"""Reading dates as people and spreadsheets write them.

General date parsers fill in what is missing and pick an order for 01/02/2026. This does neither.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import lru_cache

from ingestion.text.dates import as_instant, parse_instant, zone_named

DATE_ORDERS = ("dmy", "mdy", "ymd")

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
WRITTEN = re.compile(
    r"""
    (?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]?\ )?
    (?P<first>\d{1,4}|[a-z]{3,9}) (?:st|nd|rd|th)? [ ,./-]{1,2}
    (?P<second>\d{1,2}|[a-z]{3,9}) (?:st|nd|rd|th)? [ ,./-]{1,2}
    (?P<third>\d{1,4})
    (?:
        (?:t|,?\ (?:at\ )?) (?P<hour>\d\d?) (?P<past>:\d\d(?::\d\d(?:[.,]\d+)?)?)
        (?:\ ?(?P<half>[ap])\.?m\.?)?
        (?:\ ?(?:gmt|utc)?(?P<offset>[+-]\d\d(?::?\d\d)?)|\ ?(?P<zone>[a-z]{1,5}))?
    )?
    """,
    re.VERBOSE | re.ASCII,
)
UNIX_TIME = re.compile(r"(\d{10})(\d{3}|\.\d+)?")
SPREADSHEET_DAYS = re.compile(r"[3-6]\d{4}([.,]\d+)?")  # 1982 to 2091
SPREADSHEET_DAY_ZERO = date(1899, 12, 30)


def date_readings(text: str, default_zone: tzinfo) -> dict[str, datetime]:
    """The instant under each order of day, month and year that fits. ValueError if none does."""
    plain = " ".join(text.lower().split())
    if written := WRITTEN.fullmatch(plain):
        if not (days := _days(*written.group("first", "second", "third"))):
            raise ValueError(f"{text[:40]!r} is not a day in the calendar")
        instants = {
            day: as_instant(_moment(day, written, text), text, default_zone)
            for day in set(days.values())
        }
        return {order: instants[day] for order, day in days.items()}
    if unix := UNIX_TIME.fullmatch(plain):
        moment = datetime.fromtimestamp(float(f"{unix[1]}.{(unix[2] or '').lstrip('.')}"), UTC)
    elif SPREADSHEET_DAYS.fullmatch(plain):
        since = timedelta(seconds=round(float(plain.replace(",", ".")) * 86_400))
        moment = datetime.combine(SPREADSHEET_DAY_ZERO, time(), default_zone) + since
    else:
        moment = parse_instant(text, default_zone)
    return dict.fromkeys(DATE_ORDERS, moment.astimezone(UTC))


@lru_cache
def _days(*parts: str) -> dict[str, date]:
    has_month_name = not (parts[0].isdigit() and parts[1].isdigit())
    days = {}
    for order in DATE_ORDERS:
        year, month, day = (parts[order.index(letter)] for letter in "ymd")
        if len(year) in (2, 4) and len(day) <= 2:
            with suppress(ValueError):
                days[order] = date(_year(year), _month(month), int(day))
    # No one writes 15-Jun-26 with the year first. Neither that nor 2026/06/15 says anything about
    # the order of a file's other dates.
    if days and (has_month_name or len(parts[0]) == 4):
        return dict.fromkeys(DATE_ORDERS, next(iter(days.values())))
    return days


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (2000 if year < 70 else 1900)


def _month(word: str) -> int:
    named = (number for number, name in enumerate(MONTHS, 1) if name.startswith(word))
    return int(word) if word.isdigit() else next(named, 0)


def _moment(day: date, written: re.Match[str], text: str) -> datetime:
    if not written["hour"]:
        return datetime.combine(day, time())
    hour = int(written["hour"])
    if written["half"] and hour <= 12:
        hour = hour % 12 + (12 if written["half"] == "p" else 0)
    try:  # with its day, since 24:00 is the start of the next
        moment = datetime.fromisoformat(
            f"{day}T{hour:02}{written['past']}{written['offset'] or ''}"
        )
    except ValueError:
        raise ValueError(f"{text[:40]!r} has an impossible time of day") from None
    return moment.replace(tzinfo=zone_named(written["zone"], text)) if written["zone"] else moment
