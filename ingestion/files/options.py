"""What a person can tell an importer that a file does not say for itself."""

import io
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self
from zoneinfo import ZoneInfo

from ingestion.text.written_dates import DATE_ORDERS


@dataclass(frozen=True)
class FileOptions:
    encoding: str = "utf-8-sig"
    date_order: str | None = None
    time_zone: ZoneInfo | None = None

    @classmethod
    def add_arguments(cls, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--encoding",
            type=_encoding,
            default=cls.encoding,
            help="of CSV and JSON files that are not UTF-8, such as cp1252 or utf-16",
        )
        parser.add_argument(
            "--date-order", choices=DATE_ORDERS, help="how to read a date such as 01/02/2026"
        )
        parser.add_argument(
            "--time-zone",
            type=_time_zone,
            metavar="ZONE",
            help="of dates that name none, such as Europe/Dublin",
        )

    @classmethod
    def of(cls, arguments: Mapping[str, Any]) -> Self:
        return cls(arguments["encoding"], arguments["date_order"], arguments["time_zone"])


DEFAULT_OPTIONS = FileOptions()


def _encoding(name: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(), name).encoding
    except LookupError:
        raise ArgumentTypeError(f"{name!r} is not an encoding like cp1252 or utf-16") from None


def _time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except LookupError, ValueError, OSError:
        raise ArgumentTypeError(f"{name!r} is not a time zone like Europe/Dublin") from None
