"""Reading the dates that feeds and archives carry."""

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from email.utils import parsedate_to_datetime

# Hours ahead of UTC. Names with several meanings, such as IST, are left out on purpose.
ZONE_OFFSETS = {
    "BST": 1, "WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3, "SAST": 2,
    "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
TRAILING_ZONE = re.compile(r"([A-Za-z]{2,5}|-0000)$")
YEARS = range(1970, 3000)


def parse_instant(text: str, default_zone: tzinfo | None = None) -> datetime:
    """An ISO 8601 or RFC 822 date as an instant. Raises ValueError rather than guess."""
    text = text.strip()
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = _parse_rfc_822(text)
    if moment.year not in YEARS:
        raise ValueError(f"the year of {text!r} is out of range")
    if moment.tzinfo is None:
        if default_zone is None:
            raise ValueError(f"{text!r} has no time zone")
        moment = moment.replace(tzinfo=default_zone)
    return moment.astimezone(UTC)


def _parse_rfc_822(text: str) -> datetime:
    try:
        moment = parsedate_to_datetime(text)
    except (ValueError, OverflowError):
        raise ValueError(f"{text[:40]!r} is not a date like 2027-01-31T09:30:00Z") from None
    if moment.tzinfo or not (zone := TRAILING_ZONE.search(text)):
        return moment
    hours = 0 if zone[0] == "-0000" else ZONE_OFFSETS.get(zone[0].upper())
    if hours is None:
        raise ValueError(f"the time zone of {text[:40]!r} is unclear; give an offset like +01:00")
    return moment.replace(tzinfo=timezone(timedelta(hours=hours)))
