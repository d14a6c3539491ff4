"""Postgres advisory locks, by name."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import Error, connection


def lock_for_transaction(name: str) -> None:
    """Wait for the lock, and hold it until the current transaction ends."""
    _call("pg_advisory_xact_lock", name)


@contextmanager
def lock_if_free(name: str) -> Iterator[bool]:
    """Hold the lock on this thread's connection if nobody else has it, and say whether it does."""
    held = _call("pg_try_advisory_lock", name)
    try:
        yield held
    finally:
        if held:
            _unlock(name)


@contextmanager
def lock_when_free(name: str) -> Iterator[None]:
    """Wait for the lock, and hold it on this thread's connection across transactions."""
    _call("pg_advisory_lock", name)
    try:
        yield
    finally:
        _unlock(name)


def _unlock(name: str) -> None:
    with suppress(Error):  # a broken connection has let go of its locks already
        _call("pg_advisory_unlock", name)


def _call(function: str, name: str) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [name])
        return bool(cursor.fetchone()[0])
