"""Telling a poisonous row from an unlucky one, and noting what has been set aside."""

import logging
from collections.abc import Collection
from datetime import datetime

from django.db import Error, connection

from ingestion.base.downloads import DownloadError
from ingestion.models import Setback

log = logging.getLogger(__name__)

# SQLSTATE classes: several rows where one was meant, bad data, a broken constraint, too large.
REFUSALS = ("21", "22", "23", "54")

COUNT_ATTEMPTS = """
    INSERT INTO ingestion_setback AS known (step, key, attempts, tried_at, error, is_set_aside)
    SELECT %s, key, 1, %s, '', false FROM unnest(%s::text[]) AS key ORDER BY key
    ON CONFLICT (step, key) DO UPDATE
    SET attempts = known.attempts + 1, tried_at = excluded.tried_at, is_set_aside = false
"""


def is_outage(error: Exception) -> bool:
    """Whether the fault lies with the database or the machine, so that any row would meet it."""
    if isinstance(error, Error):
        return not str(getattr(error.__cause__, "pgcode", "")).startswith(REFUSALS)
    return isinstance(error, DownloadError | ImportError | OSError)


def count_attempts(step: str, keys: Collection[str], now: datetime) -> None:
    with connection.cursor() as cursor:
        cursor.execute(COUNT_ATTEMPTS, [step, now, list(keys)])


def set_aside(step: Setback.Step, key: str, error: str, now: datetime) -> None:
    """For a post, which is given up at once: the same text would get the same answer."""
    setback = Setback(step=step, key=key, tried_at=now, error=error, is_set_aside=True)
    log.error("Set aside. %s %s", setback, error)
    Setback.objects.bulk_create([setback], ignore_conflicts=True)
