"""PostgreSQL's own programs, pointed at the database that Django uses."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.db import connection
from psycopg2.extensions import make_dsn

from newsrooms.local.backups.archive import BackupError
from newsrooms.local.programs import programs_folder

ONLY_FOR_PYTHON = ("cursor_factory", "password")


def dump(to: IO[bytes], emptied_tables: Iterable[str]) -> None:
    """From one snapshot, so the newsroom can go on working."""
    emptied = [f"--exclude-table-data={table}" for table in emptied_tables]
    options = ["--format=custom", "--compress=zstd", *emptied, *_connecting()]
    with _running("pg_dump", *options, stdout=subprocess.PIPE) as pg_dump:
        shutil.copyfileobj(pg_dump.stdout, to)


def replace_database(dump: Path) -> None:
    """In one transaction, whose COMMIT is sent last: any failure leaves the old data.

    pg_restore alone drops only what is in the dump, and does not speak to older servers.
    """
    options = ["--no-psqlrc", "--quiet", "--set=ON_ERROR_STOP=1", "--set=VERBOSITY=terse"]
    with _running("psql", *options, *_connecting(), stdin=subprocess.PIPE) as psql:
        psql.stdin.write(b"BEGIN; SET client_min_messages = error;\n")
        psql.stdin.write(b"DROP SCHEMA public CASCADE; CREATE SCHEMA public;\n")
        options = ["--no-owner", "--no-privileges", "--no-comments", "--file=-", str(dump)]
        with _running("pg_restore", *options, stdout=subprocess.PIPE) as script:
            for line in script.stdout:
                if line.startswith(b"SET transaction_timeout"):  # unknown before PostgreSQL 17
                    break
                psql.stdin.write(line)
            shutil.copyfileobj(script.stdout, psql.stdin)
        psql.stdin.write(b"COMMIT;\n")


def _connecting() -> list[str]:
    given = connection.get_connection_params()
    dsn = make_dsn(**{name: given[name] for name in given.keys() - ONLY_FOR_PYTHON})
    return ["--no-password", f"--dbname={dsn}"]


@contextmanager
def _running(program: str, *arguments: str, **pipes: int) -> Iterator[Any]:
    # Not on the command line, which every user of the machine can read.
    password = connection.settings_dict["PASSWORD"]
    env = os.environ | ({"PGPASSWORD": password} if password else {})
    streams: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, **pipes}
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        command = [str(programs_folder() / program), *arguments]
        # If it stops reading what we write, it has failed, and says why below.
        stopped_reading = [BrokenPipeError] if "stdin" in pipes else []
        with (
            suppress(*stopped_reading),
            subprocess.Popen(command, env=env, stderr=errors, **streams) as process,
        ):
            yield process
        if process.wait():
            errors.seek(0)
            raise BackupError(f"{program} failed: {errors.read(2000).strip()}")
