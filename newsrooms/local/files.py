"""Writing a file that holds secrets."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

PREFIX, SUFFIX = ".intheknow-", ".partial"
ABANDONED_SECONDS = 6 * 3600


@contextmanager
def whole_or_not_at_all(file: Path) -> Iterator[IO[bytes]]:
    """Only its owner can read it, and it gets its name once all of it is on the disk."""
    _clear_abandoned(file.parent)
    descriptor, name = tempfile.mkstemp(SUFFIX, PREFIX, file.parent)
    try:
        with os.fdopen(descriptor, "wb") as output:
            yield output
            output.flush()
            os.fsync(descriptor)
        Path(name).replace(file)
    finally:
        Path(name).unlink(missing_ok=True)
    folder = os.open(file.parent, os.O_RDONLY)
    with suppress(OSError):  # some network file systems cannot
        os.fsync(folder)
    os.close(folder)


def _clear_abandoned(folder: Path) -> None:
    """What a killed writer left."""
    for partial in folder.glob(f"{PREFIX}*{SUFFIX}"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > ABANDONED_SECONDS:
                partial.unlink()
