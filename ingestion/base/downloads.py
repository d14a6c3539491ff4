"""Fetching programs and models on first use."""

import asyncio
import fcntl
import os
import shutil
import sys
import time
from collections.abc import Callable, Coroutine
from pathlib import Path

from rattler import Channel

from ingestion.base.folders import downloads_folder

LETTING_GO_SECONDS = 0.3


class DownloadError(Exception):
    pass


def ensure_downloaded(
    name: str, description: str, download: Callable[[Path], None], *, or_else: str
) -> Path:
    """The folder that `download` fills, which it is asked to do unless it has before."""
    folder = downloads_folder() / name
    finished = folder / ".finished"
    if finished.exists():
        return folder
    umask = os.umask(0o022)  # root's downloads are run by an unprivileged user
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                print(f"Downloading {description}, once, to {folder}", file=sys.stderr)
                shutil.rmtree(folder, ignore_errors=True)
                download(folder)
                finished.touch()
    except Exception as error:  # the clients' errors have no narrower base class
        raise DownloadError(
            f"Could not download {description}: {error}\n"
            f"Check the network connection, or {or_else}."
        ) from error
    finally:
        os.umask(umask)
    return folder


def ensure_from_conda(
    name: str, description: str, download: Callable[[Channel, Path], Coroutine[None, None, None]]
) -> Path:
    """The same for a package of conda-forge. No conda is needed."""
    channel = os.environ.get("INTHEKNOW_CONDA_CHANNEL") or "conda-forge"

    def fetch(folder: Path) -> None:
        try:
            asyncio.run(download(Channel(channel), folder))
        finally:
            # rattler's own thread aborts the process if Python exits before it has let go.
            time.sleep(LETTING_GO_SECONDS)

    return ensure_downloaded(
        name,
        f"{description} from {channel}",
        fetch,
        or_else="set INTHEKNOW_CONDA_CHANNEL to a mirror",
    )
