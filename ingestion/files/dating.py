"""Dating the records of one file, where one date may show how to read another."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache, cached_property
from pathlib import Path
from zoneinfo import ZoneInfo, available_timezones

from ingestion.files.columns import Columns
from ingestion.files.opening import UnreadableError, open_bytes
from ingestion.files.options import FileOptions
from ingestion.files.records import read_records
from ingestion.text.dates import zone_named
from ingestion.text.written_dates import DATE_ORDERS, SPREADSHEET_DAY_ZERO, date_readings

# A spreadsheet may save a day with its midnight, and a time of day as a fraction of the day.
MIDNIGHT = re.compile(r"[ T](?:0?0:00(?::00)?|12:00(?::00)? ?AM)$", re.IGNORECASE)
DAY_COUNT = re.compile(r"[3-6]\d{4}")
PART_OF_DAY = re.compile(r"0[.,]\d+")
BARE_HOUR = re.compile(r"^\d\d?(?= ?[ap]\.?m\b)", re.IGNORECASE)
DOTTED_CLOCK = re.compile(r"^(\d\d?)[.h](\d\d)\b")

available_zones = cache(available_timezones)


class FileDates:
    def __init__(self, path: Path, columns: Columns, options: FileOptions, zone: tzinfo) -> None:
        self.path, self.columns, self.options = path, columns, options
        self.zone = options.time_zone or zone

    def of(self, row: Mapping[str, str]) -> datetime:
        """Raises ValueError rather than guess."""
        text = _date_in(row)
        zone = _zone_in(row["zone"]) if "zone" in row and not self.options.time_zone else self.zone
        readings = date_readings(text, zone)
        if order := self.options.date_order:
            if order not in readings:
                raise ValueError(f"{text!r} is not a date under --date-order {order}")
            return readings[order]
        meanings = set(readings.values())
        if len(meanings) > 1:
            meanings = {readings[order] for order in readings if order in self._orders_that_fit}
        if len(meanings) == 1:
            return meanings.pop()
        choices = " or ".join(
            f"{moment.astimezone(zone):%-d %B %Y} (--date-order {order})"
            for order, moment in readings.items()
        )
        raise ValueError(f"{text!r} could be {choices}; say which")

    @cached_property
    def _orders_that_fit(self) -> set[str]:
        """From a pass of its own, because the date that settles it may be the file's last."""
        orders = set(DATE_ORDERS)
        if not self.path.is_file():  # a pipe can be read only once
            return orders
        with suppress(UnreadableError), open_bytes(self.path, show_progress=False) as file:
            for _, fields in read_records(file, self.columns, self.options.encoding):
                if not isinstance(fields, str):
                    with suppress(ValueError):
                        text = _date_in(self.columns.row(fields))
                        orders.intersection_update(date_readings(text, self.zone))
        return orders


def _date_in(row: Mapping[str, str]) -> str:
    if "date" not in row:
        raise ValueError("the date is missing")
    # Some exports keep the time of day in a column of its own.
    day, clock = MIDNIGHT.sub("", row["date"]), _with_colons(row.get("time", ""))
    if DAY_COUNT.fullmatch(day) and ":" in clock:
        day = str(SPREADSHEET_DAY_ZERO + timedelta(days=int(day)))
    return f"{day} {clock}" if ":" in clock and ":" not in day else row["date"]


def _zone_in(cell: str) -> tzinfo:
    with suppress(ValueError):
        return datetime.strptime(cell, "%z").tzinfo or UTC
    if cell in available_zones():
        return ZoneInfo(cell)
    return zone_named(cell, cell)


def _with_colons(time: str) -> str:
    if PART_OF_DAY.fullmatch(time):
        return str(timedelta(seconds=round(float(time.replace(",", ".")) * 86_400)))
    return DOTTED_CLOCK.sub(r"\1:\2", BARE_HOUR.sub(r"\g<0>:00", time))
