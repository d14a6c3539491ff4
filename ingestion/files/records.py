"""The records of a file. Its content says whether it is JSON or a table; its name is ignored."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from ingestion.files.columns import Columns
from ingestion.files.json_records import json_records
from ingestion.files.opening import (
    LONGEST_PIECE,
    UNDECODED,
    WRONG_ENCODING,
    Record,
    UnreadableError,
    read_pieces,
)
from ingestion.files.report import Report
from ingestion.files.tables import find_header, table_records

MOST_LINES_ABOVE_HEADER = 50
# A file of another kind is given up on here, rather than read to its end.
MOST_BAD_RECORDS_AT_START = 1000

JSON_START = re.compile(r'^[ \t\ufeff]*(\{\s*["}]|\[\s*[{\[\]])', re.MULTILINE)


def read_records(file: io.BufferedReader, columns: Columns, encoding: str) -> Iterator[Record]:
    rest = read_pieces(file, encoding)
    head = _head(rest)
    pieces, start = chain(head, rest), "".join(head).lstrip()
    if not start or JSON_START.match(start):
        return json_records(pieces)
    header = find_header(head, columns)
    if header and not header.missing:
        return table_records(pieces, header)
    if JSON_START.search(start):  # its first line is bad
        return json_records(pieces)
    if header:
        field = header.missing[0]
        raise UnreadableError(
            f"the header on line {header.line} has no {field} column; "
            f"name it one of {', '.join(columns.names[field])}"
        )
    if UNDECODED.search(start) or "\0" in start:
        raise UnreadableError(f"it is {WRONG_ENCODING}")
    raise UnreadableError(
        f"it is neither JSON nor CSV with a header that names {', '.join(columns.required)}"
    )


def read_each[Item](
    records: Iterable[Record],
    read: Callable[[dict[str, Any]], Item],
    report: Report,
    split: Callable[[dict[str, Any]], list[dict[str, Any]]] = lambda _: [],
) -> Iterator[Item]:
    """What `read` makes of each record. Where it raises ValueError, the report gets the line.

    A bad record that `split` can take apart is tried again in parts, to save the good ones.
    """
    for line, fields in records:
        try:
            if isinstance(fields, str):
                raise ValueError(fields)
            item = read(fields)
        except (ValueError, RecursionError) as error:
            if isinstance(fields, dict) and len(parts := split(fields)) > 1:
                yield from read_each(((line, part) for part in parts), read, report)
                continue
            report.add_problem(f"line {line}", str(error))
            if report.bad_records >= MOST_BAD_RECORDS_AT_START and not report.has_usable:
                raise UnreadableError(
                    f"its first {MOST_BAD_RECORDS_AT_START:,} records are all bad"
                ) from None
        else:
            yield item


@contextmanager
def keeping_what_came_before(report: Report) -> Iterator[None]:
    try:
        yield
    except UnreadableError as error:
        report.cut_short = str(error)


def _head(pieces: Iterator[str]) -> list[str]:
    head: list[str] = []
    for piece in pieces:
        head.append(piece)
        if len(head) > MOST_LINES_ABOVE_HEADER or sum(map(len, head)) >= LONGEST_PIECE:
            break
    return head
