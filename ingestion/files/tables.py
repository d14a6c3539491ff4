"""The rows of a CSV file, however a spreadsheet has saved it."""

import csv
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice, product

from ingestion.files.columns import Columns, Row
from ingestion.files.opening import (
    LONGEST_PIECE,
    UNDECODED,
    WRONG_ENCODING,
    Record,
    UnreadableError,
)

SEPARATORS = ",;\t|"
LONGEST_ROW = LONGEST_PIECE

csv.field_size_limit(max(csv.field_size_limit(), LONGEST_ROW))


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    cells: list[str]
    positions: dict[str, int]
    missing: list[str]


def find_header(lines: Sequence[str], columns: Columns) -> Header | None:
    """The line most like a header. What is above it, such as a title or `sep=;`, is ignored."""
    headers = []
    for (number, line), separator in product(enumerate(lines, 1), SEPARATORS):
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            # Read as UTF-8, a header in UTF-16 has the right letters, with zero bytes between.
            if "\0" not in line and (positions := columns.find(cells)):
                missing = [field for field in columns.required if field not in positions]
                headers.append(Header(number, separator, cells, positions, missing))
    return min(headers, key=lambda header: len(header.missing), default=None)


def table_records(pieces: Iterator[str], header: Header) -> Iterator[Record]:
    width = len(header.cells)
    for line, cells in _split(_Lines(pieces, after=header.line), header):
        if isinstance(cells, str):
            yield line, cells
        elif UNDECODED.search("".join(cells)):
            yield line, WRONG_ENCODING
        elif any(map(str.strip, cells[width:])):
            fix = f"put a cell that holds {header.separator!r} in double quotes"
            yield line, f"{len(cells)} cells under {width} headings; {fix}"
        elif any(map(str.strip, cells)) and cells != header.cells:  # joined files repeat it
            cells += [""] * (width - len(cells))
            named = ((field, cells[at].strip()) for field, at in header.positions.items())
            yield line, Row(pair for pair in named if pair[1])


def _split(lines: _Lines, header: Header) -> Iterator[tuple[int, list[str] | str]]:
    rows = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    while True:
        number = lines.start_row()
        try:
            yield number, next(rows)
        except StopIteration:
            return
        except csv.Error:
            # A quote left open swallows the rows below it, so those are read again.
            cells = lines.keep_only_first().rstrip("\n").split("\t")
            # Many programs write tabs with no quoting at all, so there a quote is only a quote.
            if header.separator == "\t" and len(cells) == len(header.cells):
                yield number, cells
            else:
                yield number, 'a quoted cell is not closed properly; write a " inside one as ""'


class _Lines:
    """Feeds the CSV reader, and remembers the lines of the row that it is on."""

    def __init__(self, pieces: Iterator[str], after: int) -> None:
        self.pieces = islice(pieces, after, None)
        self.number = after + 1
        self.row: list[str] = []
        self.row_length = 0
        self.put_back: deque[str] = deque()

    def start_row(self) -> int:
        self.number += len(self.row)
        self.row, self.row_length = [], 0
        return self.number

    def keep_only_first(self) -> str:
        self.put_back.extendleft(reversed(self.row[1:]))
        del self.row[1:]
        return self.row[0]

    def __iter__(self) -> Iterator[str]:
        return self

    def __next__(self) -> str:
        line = self.put_back.popleft() if self.put_back else next(self.pieces)
        self.row.append(line)
        self.row_length += len(line)
        if self.row_length < LONGEST_ROW:
            return line
        if len(self.row) > 1:
            raise csv.Error
        raise UnreadableError(f"line {self.number} is longer than {LONGEST_ROW // 10**6} MB")
