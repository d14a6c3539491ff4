"""Fetching programs and models from conda-forge on first use. No conda is needed."""

import asyncio
import fcntl
import os
import shutil
import sys
from collections.abc import Callable, Coroutine
from pathlib import Path

from rattler import Channel

from ingestion.base.folders import downloads_folder


class DownloadError(Exception):
    pass


def ensure_downloaded(
    name: str, description: str, download: Callable[[Channel, Path], Coroutine[None, None, None]]
) -> Path:
    """The folder that `download` fills, which it is asked to do unless it has before."""
    folder = downloads_folder() / name
    finished = folder / ".finished"
    if finished.exists():
        return folder
    channel = os.environ.get("INTHEKNOW_CONDA_CHANNEL") or "conda-forge"
    umask = os.umask(0o022)  # root's downloads are run by an unprivileged user
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with (folder.parent / f"{name}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not finished.exists():
                print(f"Downloading {description}, once, to {folder}", file=sys.stderr)
                shutil.rmtree(folder, ignore_errors=True)
                asyncio.run(download(Channel(channel), folder))
                finished.touch()
    except Exception as error:  # rattler's errors have no narrower base class
        raise DownloadError(
            f"Could not download {description} from {channel}: {error}\n"
            "Check the network connection, or set INTHEKNOW_CONDA_CHANNEL to a mirror."
        ) from error
    finally:
        os.umask(umask)
    return folder
