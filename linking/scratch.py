"""A temporary database beside the real one, for work that must leave the newsroom's data alone."""

import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager

from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.utils import CursorWrapper

PREFIX = "intheknow_scratch_"
# Its maker keeps a connection named after a scratch database, so one without was left by a crash.
ABANDONED = """
    SELECT datname FROM pg_database
    WHERE datname ~ %s AND pg_has_role(datdba, 'USAGE')
    AND NOT EXISTS (SELECT FROM pg_stat_activity WHERE application_name = pg_database.datname)
"""


@contextmanager
def scratch_database() -> Iterator[None]:
    """Point this thread at a new, migrated database, and drop that afterwards."""
    name = PREFIX + secrets.token_hex(8)
    real = connections[DEFAULT_DB_ALIAS]
    scratch = real.copy()
    scratch.settings_dict["NAME"] = name
    with closing(real.copy()) as control, control.cursor() as cursor:
        cursor.execute("SET application_name = %s", [name])
        _drop_abandoned(cursor)
        cursor.execute(f"CREATE DATABASE {name} TEMPLATE template0 ENCODING 'UTF8'")
        connections[DEFAULT_DB_ALIAS] = scratch
        try:
            # Nothing in it has to outlive a crash.
            cursor.execute(f"ALTER DATABASE {name} SET synchronous_commit = off")
            for app in ("ingestion", "linking"):
                call_command("migrate", app, verbosity=0, skip_checks=True)
            yield
        finally:
            scratch.close()
            connections[DEFAULT_DB_ALIAS] = real
            cursor.execute(f"DROP DATABASE {name} WITH (FORCE)")


def _drop_abandoned(cursor: CursorWrapper) -> None:
    cursor.execute(ABANDONED, [f"^{PREFIX}[0-9a-f]{{16}}$"])
    for (name,) in cursor.fetchall():
        cursor.execute(f"DROP DATABASE IF EXISTS {name} WITH (FORCE)")
