"""Writing CSV that a spreadsheet opens as it is, and in which text stays text."""

import csv
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, tzinfo
from decimal import Decimal
from io import StringIO

BYTE_ORDER_MARK = "\ufeff"  # without it, Excel does not read the file as UTF-8
FORMULA = re.compile(r"[\t\r\n]|\s*[-=+@－＝＋＠]")
PIECE_LENGTH = 65_536


def csv_pieces(rows: Iterable[Iterable[object]], zone: tzinfo) -> Iterator[str]:
    """The file, a piece at a time, so that its size does not matter."""
    piece = StringIO()
    piece.write(BYTE_ORDER_MARK)
    writer = csv.writer(piece)
    for row in rows:
        writer.writerow([cell(value, zone) for value in row])
        if piece.tell() >= PIECE_LENGTH:
            yield piece.getvalue()
            piece.seek(0)
            piece.truncate()
    yield piece.getvalue()


def cell(value: object, zone: tzinfo) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "Yes" if value else "No"
        case float():
            return str(round(value, 6))
        case int() | Decimal():
            return str(value)
        case datetime():  # spreadsheets take a time with an offset for text
            return f"{value.astimezone(zone):%Y-%m-%d %H:%M:%S}"
        case list() | tuple():
            text = ", ".join(map(str, value))
        case _:
            text = str(value)
    return f"'{text}" if FORMULA.match(text) else text
