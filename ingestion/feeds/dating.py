"""Dating a feed's items, which come with no agreed time zone or order of day and month."""

from datetime import UTC, datetime, timedelta, timezone

from ingestion.text.written_dates import date_readings

ANY_TWO_ZONES = (UTC, timezone(timedelta(hours=1)))


def clear_instant(text: str) -> datetime | None:
    """The instant, if it is the same whatever zone and order are assumed."""
    try:
        meanings = {
            moment for zone in ANY_TWO_ZONES for moment in date_readings(text, zone).values()
        }
    except ValueError:
        return None
    return meanings.pop() if len(meanings) == 1 else None
