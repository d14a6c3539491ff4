"""Reading the dates that feeds and archives carry."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime

# Hours ahead of UTC. Names with several meanings, such as IST, are left out on purpose.
ZONE_OFFSETS = {
    "Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "-0000": 0,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2,
    "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
ZONE_AFTER_CLOCK = re.compile(r":\d\d\s*([A-Za-z+-]\S*)")
# The standard library takes "PM" for a zone, and "GMT+1" for none, and carries on.
MISREAD_BY_RFC_822 = re.compile(r"\d\s*[ap]\.?m\b|(?:GMT|UTC)\s*[+-]", re.IGNORECASE)
# It also takes "+01" for one minute, and "+01:00" for none, so offsets are spelled its way first.
OFFSET_AFTER_CLOCK = re.compile(
    r"(?<=:\d\d) ?(?:GMT|UTC)? ?([+-])(\d\d?):?(\d\d)?(?: \([^()]*\))?$", re.IGNORECASE
)
YEARS = range(1970, 3000)


def parse_instant(text: str, default_zone: tzinfo | None = None) -> datetime:
    """An ISO 8601 or RFC 822 date as an instant. Raises ValueError rather than guess."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_rfc_822(text)
    return as_instant(moment, text, default_zone)


def as_instant(moment: datetime, text: str, default_zone: tzinfo | None) -> datetime:
    """The moment that was read from `text`, in UTC."""
    if moment.year not in YEARS:
        raise ValueError(f"the year of {text!r} is out of range")
    if moment.tzinfo is None:
        if default_zone is None:
            raise ValueError(f"{text!r} has no time zone")
        moment = moment.replace(tzinfo=default_zone)
    return moment.astimezone(UTC)


def zone_named(name: str, text: str) -> tzinfo:
    hours = ZONE_OFFSETS.get(name.upper())
    if hours is None:
        raise ValueError(f"the time zone of {text[:40]!r} is unclear; give an offset like +0100")
    return timezone(timedelta(hours=hours))


def _parse_rfc_822(text: str) -> datetime:
    usual = OFFSET_AFTER_CLOCK.sub(lambda at: f" {at[1]}{at[2]:0>2}{at[3] or '00'}", text)
    try:
        moment = parsedate_to_datetime("" if MISREAD_BY_RFC_822.search(usual) else usual)
    except ValueError, OverflowError:
        raise ValueError(f"{text[:40]!r} is not a date like 2027-01-31T09:30:00Z") from None
    if moment.tzinfo or not (zone := ZONE_AFTER_CLOCK.search(usual)):
        return moment
    return moment.replace(tzinfo=zone_named(zone[1], text))
