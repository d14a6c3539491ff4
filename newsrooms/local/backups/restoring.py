"""`intheknow restore`."""

import argparse
import os
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

import django
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from newsrooms.local.backups import dumps
from newsrooms.local.backups.archive import BackupError, Manifest, unpacked
from newsrooms.local.backups.saving import dated_name, save_backup
from newsrooms.local.home import Home
from newsrooms.local.schema import ensure_schema, refuse_wrong_encoding
from newsrooms.local.services import embedded_services
from newsrooms.local.up import only_one_up

OTHER_SESSIONS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND usename = current_user
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="a file made by `backup`")
    parser.add_argument(
        "--replace",
        action="store_true",
        help="replace what the database holds, which is first saved in the data folder",
    )


def handle(options: argparse.Namespace) -> None:
    home = Home.default()
    has_own_key = bool(os.environ.get("INTHEKNOW_SECRET_KEY"))
    with only_one_up(home), embedded_services(home):
        django.setup()
        for line in restore(options.file, home, timezone.now(), replace=options.replace):
            print(line, flush=True)
        if has_own_key and home.secret_key() != settings.SECRET_KEY:
            print("INTHEKNOW_SECRET_KEY is not the backup's key. Unset it to use the backup's.")


def restore(file: Path, home: Home, now: datetime, *, replace: bool) -> Iterator[str]:
    """Yields what the user should know, as it happens."""
    from newsrooms.local.backups.access import ShutOut  # only once Django is set up

    with unpacked(file, home.run) as (manifest, secret_key, dump):
        _refuse_if_unsafe(manifest)
        shut_out = ShutOut.read()
        if connection.introspection.table_names():
            if not replace:
                raise BackupError("The database is not empty. To replace it, add --replace.")
            saved = home.backups / dated_name("before-restore", now)
            save_backup(saved, now)
            yield f"Saved what was there to {saved}"
        try:
            dumps.replace_database(dump)
        except BackupError as error:
            raise BackupError(f"{error}\nThe database is as it was.") from error
    home.set_secret_key(secret_key)
    ensure_schema(may_migrate=True)
    yield from shut_out.apply()
    if not manifest.has_posts:
        _count_posts_as_expired(manifest.made_at)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")  # a dump has no statistics, and queries are slow without
    without = "" if manifest.has_posts else ", which has no posts"
    yield f"Restored the backup of {timezone.localtime(manifest.made_at):%F %R %Z}{without}."
    for name, value in manifest.settings.items():
        if os.environ.get(name) != value:
            yield f"It was made with {name}={value}, which is not the setting here."


def _count_posts_as_expired(at: datetime) -> None:
    """Or the next ranking of each recent article would find no posts, and take its tags away."""
    from linking.models import Ranking  # only once Django is set up

    Ranking.objects.filter(whole_until__gt=at).update(whole_until=at)


def _refuse_if_unsafe(manifest: Manifest) -> None:
    refuse_wrong_encoding()
    if set(manifest.migrations) - MigrationLoader(None).disk_migrations.keys():
        raise BackupError("This backup is from a later release. Install that first.")
    with connection.cursor() as cursor:
        cursor.execute(OTHER_SESSIONS)
        if cursor.fetchone()[0]:
            raise BackupError("The database is in use. Stop In The Know's processes first.")
