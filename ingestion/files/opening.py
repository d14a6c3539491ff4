"""Opening a file, gzipped or not, and reading it a bounded piece at a time."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, cast

from ingestion.base.progress import progress_bar

GZIP_MARK = b"\x1f\x8b"
LONGEST_PIECE = 1_000_000  # characters

# Bytes that are not of the encoding become these, so that one bad line does not lose the rest.
UNDECODED = re.compile("[\udc80-\udcff]")
WRONG_ENCODING = (
    "not UTF-8 text; save it as UTF-8 (in a spreadsheet, as CSV UTF-8), "
    "or name its encoding, such as --encoding cp1252 or --encoding utf-16"
)

# The line that a record starts on, and its fields or else what is wrong with it.
type Record = tuple[int, dict[str, Any] | str]


class UnreadableError(Exception):
    """The rest of the file cannot be read."""


@contextmanager
def open_bytes(path: Path, *, show_progress: bool = True) -> Iterator[io.BufferedReader]:
    """Nothing that reads from this seeks, so a pipe will do for a file."""
    try:
        raw = _WatchedFile(path) if show_progress else io.FileIO(path)
        with io.BufferedReader(raw) as file:
            is_gzipped = file.peek().startswith(GZIP_MARK)
            yield cast(io.BufferedReader, gzip.GzipFile(fileobj=file) if is_gzipped else file)
    except UnicodeError as error:
        raise UnreadableError(f"it is not in the encoding given ({error})") from error
    except (OSError, EOFError, zlib.error) as error:
        raise UnreadableError(getattr(error, "strerror", None) or str(error)) from error


def read_pieces(file: io.BufferedReader, encoding: str) -> Iterator[str]:
    """The file's lines, each ending in a line feed. A very long one comes in several pieces."""
    text = io.TextIOWrapper(file, encoding, errors="surrogateescape")
    return iter(partial(text.readline, LONGEST_PIECE), "")


class _WatchedFile(io.FileIO):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.bar = progress_bar(path.name, path.stat().st_size, "B")

    def readinto(self, buffer: Any) -> int:
        size = super().readinto(buffer)
        self.bar.update(size)
        return size

    def close(self) -> None:
        if hasattr(self, "bar"):  # a file that failed to open is closed too
            self.bar.close()
        super().close()
