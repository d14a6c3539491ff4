"""`intheknow backup`."""

import argparse
import os
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZipFile

import django
import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.template.defaultfilters import filesizeformat
from django.utils import timezone

from newsrooms.local.backups import dumps
from newsrooms.local.backups.archive import (
    DUMP,
    MANIFEST,
    NOTED_SETTINGS,
    SECRET_KEY,
    BackupError,
    Manifest,
)
from newsrooms.local.files import whole_or_not_at_all
from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services

DATED = re.compile(r"intheknow-\d{8}T\d{6}Z\.zip")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "to",
        nargs="?",
        type=Path,
        help="a new file, or a folder for dated ones; default: backups in the data folder",
    )
    parser.add_argument(
        "--keep", type=int, metavar="N", help="then delete all but the folder's newest N"
    )
    parser.add_argument(
        "--without-posts", action="store_true", help="leave out the posts, which expire anyway"
    )


def handle(options: argparse.Namespace) -> None:
    home = Home.default()
    to: Path = options.to or home.backups
    is_folder = to.is_dir() or not to.suffix
    if options.keep is not None and (options.keep < 1 or not is_folder):
        raise BackupError("--keep takes a number from 1 up, and needs a folder.")
    with embedded_services(home):
        django.setup()
        from ingestion.models import Pulse

        now = timezone.now()
        file = to / dated_name("intheknow", now) if is_folder else to
        save_backup(file, now, with_posts=not options.without_posts)
        print(f"Saved {file} ({filesizeformat(file.stat().st_size)}). It holds secrets.")
        if options.keep:
            delete_older(file, options.keep)
            # Backups that are rotated are meant to go on, so Health notices if they stop.
            Pulse.record(Pulse.Process.BACKUP, now)


def dated_name(stem: str, now: datetime) -> str:
    return f"{stem}-{now:%Y%m%dT%H%M%SZ}.zip"


def save_backup(file: Path, now: datetime, *, with_posts: bool = True) -> None:
    from newsrooms.health.storage import POST_TABLES  # only once Django is set up

    if not connection.introspection.table_names():
        # Or a wrong setting would rotate the real backups out, with empty ones.
        raise BackupError("The database is empty. Check INTHEKNOW_HOME and DATABASE_URL.")
    if os.path.lexists(file):
        raise BackupError(f"{file} exists already. Choose another name.")
    manifest = Manifest(
        made_at=now,
        migrations=sorted(MigrationRecorder(connection).applied_migrations()),
        has_posts=with_posts,
        settings={name: os.environ[name] for name in NOTED_SETTINGS if os.environ.get(name)},
    )
    try:
        file.parent.mkdir(0o700, parents=True, exist_ok=True)
        with whole_or_not_at_all(file) as output, ZipFile(output, "w") as archive:
            archive.writestr(MANIFEST, msgspec.json.encode(manifest))
            archive.writestr(SECRET_KEY, settings.SECRET_KEY)
            with archive.open(DUMP, "w", force_zip64=True) as entry:
                dumps.dump(entry, [] if with_posts else POST_TABLES)
    except OSError as error:
        raise BackupError(f"Could not write {file}: {error.strerror}.") from error


def delete_older(newest: Path, keep: int) -> None:
    """Only files that we named, and never the one just made, whatever the clock says."""
    others = sorted(set(newest.parent.iterdir()) - {newest}, reverse=True)
    for file in [other for other in others if DATED.fullmatch(other.name)][keep - 1 :]:
        file.unlink()
