"""Claiming rows that are due, so that work survives a lost message or a killed worker.

A row says when it is next due. Claiming moves that time a little way ahead: other workers pass
the row over, and if this one dies the row comes due again by itself.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

log = logging.getLogger(__name__)

Row = TypeVar("Row", bound=Model)

LEASE_TIME = timedelta(minutes=3)  # longer than the slowest batch, of feeds that all hang


@dataclass(frozen=True)
class Lease(Generic[Row]):
    row: Row
    due_field: str
    until: datetime

    def finish(self, next_due: datetime | None = None) -> bool:
        """Say when the row is next due. False if it was made due again, and so stays due."""
        rows = type(self.row)._default_manager
        held = rows.filter(pk=self.row.pk, **{self.due_field: self.until})
        return bool(held.update(**{self.due_field: next_due}))

    @contextmanager
    def isolated(self) -> Iterator[Row]:
        """Work on the row in a transaction. A failure is logged and spares the other rows."""
        with self.logging_failure(), transaction.atomic():
            yield self.row

    @contextmanager
    def logging_failure(self) -> Iterator[Row]:
        try:
            yield self.row
        except Exception:
            name = self.row._meta.verbose_name
            log.exception("Work on %s %s failed and will be tried again", name, self.row.pk)


def claim(rows: QuerySet[Row], due_field: str, now: datetime, limit: int) -> list[Lease[Row]]:
    """Lease up to `limit` of the rows that are due, in the queryset's order."""
    until = now + LEASE_TIME
    due = rows.filter(**{f"{due_field}__lte": now})
    with transaction.atomic():
        claimed = list(due.select_for_update(skip_locked=True, of=["self"], no_key=True)[:limit])
        taken = rows.model._default_manager.filter(pk__in=[row.pk for row in claimed])
        taken.update(**{due_field: until})
    return [Lease(row, due_field, until) for row in claimed]
