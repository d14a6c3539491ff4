"""A backup is a zip file of three things, so it can be opened without us."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import msgspec

from newsrooms.local.home import StartError

MANIFEST = "manifest.json"
SECRET_KEY = "secret_key"
DUMP = "database.dump"  # in pg_dump's custom format

# They change what the data means, and a new machine would not have them.
NOTED_SETTINGS = ("INTHEKNOW_TIME_ZONE", "INTHEKNOW_RANKER", "INTHEKNOW_PUBLIC_URL")


class BackupError(StartError):
    pass


class Manifest(msgspec.Struct):
    made_at: datetime
    migrations: list[tuple[str, str]]
    has_posts: bool
    settings: dict[str, str]


@contextmanager
def unpacked(file: Path, folder: Path) -> Iterator[tuple[Manifest, str, Path]]:
    """The manifest, the secret key and the dump, once all have passed their checksums."""
    # One name, so that what a killed restore left is overwritten by the next.
    dump = folder / DUMP
    try:
        try:
            with ZipFile(file) as archive:
                manifest = msgspec.json.decode(archive.read(MANIFEST), type=Manifest)
                secret_key = archive.read(SECRET_KEY).decode()
                archive.extract(DUMP, folder)
        except OSError as error:
            raise BackupError(f"Could not unpack {file}: {error.strerror}.") from error
        except (BadZipFile, EOFError, KeyError, ValueError, msgspec.MsgspecError) as error:
            raise BackupError(f"{file} is damaged, or is not a backup: {error}") from error
        yield manifest, secret_key, dump
    finally:
        dump.unlink(missing_ok=True)
