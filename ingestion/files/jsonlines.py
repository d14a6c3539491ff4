"""Reading JSON Lines files, plain or gzipped, in constant memory."""

import gzip
import json
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import Any, TypeVar

from ingestion.base.progress import progress_bar

Item = TypeVar("Item")

LONGEST_LINE = 10_000_000  # bytes; a page of 500 posts with all expansions is about 3 MB
MOST_PROBLEMS_LISTED = 20
# A file of another kind is given up on here, rather than read to its end.
MOST_BAD_LINES_AT_START = 1000
ONE_A_LINE = "the file needs one whole object on each line, and nothing else"


@dataclass
class Report:
    """What came of importing one file."""

    path: Path
    noun: str
    read: int = 0
    new: int = 0
    updated: int = 0
    left_out: int = 0  # lines that were understood, but held nothing to keep
    bad_lines: int = 0
    problems: list[str] = field(default_factory=list)
    # Why reading stopped before the end of the file, if it did.
    cut_short: str = ""

    def add_problem(self, line_number: int, problem: str) -> None:
        self.bad_lines += 1
        if len(self.problems) < MOST_PROBLEMS_LISTED:
            self.problems.append(f"line {line_number}: {problem}")


def read_batches(
    report: Report, read: Callable[[dict[str, Any]], Sequence[Item]], size: int
) -> Iterator[list[Item]]:
    """What `read` makes of each line. Where it raises ValueError, the line goes in the report."""
    items = _read_items(report, read)
    while batch := list(islice(items, size)):
        yield batch


def _read_items(report: Report, read: Callable[[dict[str, Any]], Sequence[Item]]) -> Iterator[Item]:
    try:
        for number, line in _lines(report.path):
            if not line.strip():
                continue
            try:
                items = read(_decode(line))
                report.read += len(items)
                report.left_out += not items
                yield from items
            except ValueError as error:
                report.add_problem(number, str(error))
                if not report.read and report.bad_lines >= MOST_BAD_LINES_AT_START:
                    return
    except (OSError, EOFError, zlib.error) as error:
        report.cut_short = getattr(error, "strerror", None) or str(error)


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    with path.open("rb") as raw, progress_bar(path.name, path.stat().st_size, "B") as bar:
        file = gzip.GzipFile(fileobj=raw) if path.suffix.lower() == ".gz" else raw
        for number in count(1):
            line = file.readline(LONGEST_LINE + 1)
            if len(line) > LONGEST_LINE:
                raise OSError(f"line {number} is longer than {LONGEST_LINE // 1_000_000} MB")
            if raw.seekable() and (number % 1000 == 0 or not line):
                bar.update(raw.tell() - bar.n)
            if not line:
                return
            yield number, line


def _decode(line: bytes) -> dict[str, Any]:
    try:
        value = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; save it as UTF-8, or name it .gz if gzipped") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"not JSON ({getattr(error, 'msg', error)}); {ONE_A_LINE}") from None
    if not isinstance(value, dict):
        raise ValueError(f"a JSON {type(value).__name__}; {ONE_A_LINE}")
    return value
