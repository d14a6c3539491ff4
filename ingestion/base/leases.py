"""Claiming rows that are due, so that work survives a lost message or a killed worker.

A row says when it is next due. Claiming moves that time a little way ahead: other workers pass
the row over, and if this one dies the row comes due again by itself.

Claiming also counts an attempt, which finishing wipes out. A row that is left unfinished again
and again is first taken alone, so that it cannot be blamed for a neighbour, and then set aside.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error, transaction
from django.db.models import F, Model, QuerySet

from ingestion.base.setbacks import count_attempts, is_outage
from ingestion.models import Setback

log = logging.getLogger(__name__)


LEASE_TIME = timedelta(minutes=3)  # longer than the slowest batch, of feeds that all hang
ALONE_AFTER = 2  # attempts
MOST_ATTEMPTS = 5


@dataclass(frozen=True)
class Lease[Row: Model]:
    row: Row
    due_field: str
    until: datetime

    def finish(self, next_due: datetime | None = None) -> bool:
        """Say when the row is next due. False if it was made due again, and so stays due."""
        rows = type(self.row)._default_manager
        held = rows.filter(pk=self.row.pk, **{self.due_field: self.until})
        was_held = bool(held.update(**{self.due_field: next_due}))
        self._setback().delete()
        return was_held

    @contextmanager
    def isolated(self) -> Iterator[Row]:
        """Work on the row in a transaction. A failure is logged and spares the other rows."""
        with self.logging_failure(), transaction.atomic():
            yield self.row

    @contextmanager
    def logging_failure(self) -> Iterator[Row]:
        try:
            yield self.row
        except Exception as error:
            log.exception("Work on %s %s failed", self.row._meta.verbose_name, self.row.pk)
            # Without a database nothing is claimed either, so an outage costs one attempt at most.
            with suppress(Error):
                if is_outage(error):
                    self._setback().filter(attempts__gt=0).update(attempts=F("attempts") - 1)
                else:
                    self._setback().update(error=type(error).__name__)

    def _setback(self) -> QuerySet[Setback]:
        return _setbacks(_step(type(self.row), self.due_field), [self.row])


def claim[Row: Model](
    rows: QuerySet[Row],
    due_field: str,
    now: datetime,
    limit: int,
    *,
    needs: Callable[[], object] = lambda: None,
    aside_for: timedelta | None = None,
) -> list[Lease[Row]]:
    """Lease up to `limit` of the rows that are due, in the queryset's order.

    Attempts are counted for the steps in `Setback.Step`. `needs` loads what the work cannot do
    without, and its failure counts against no row. A row is set aside for good, or `aside_for`.
    """
    until, step = now + LEASE_TIME, _step(rows.model, due_field)
    due = rows.filter(**{f"{due_field}__lte": now})
    locked = due.select_for_update(skip_locked=True, of=["self"], no_key=True)
    taken: list[Row] = []
    while not taken:
        with transaction.atomic():
            if not (found := list(locked[:limit])):
                return []
            taken, hopeless = _sort_out(found, step)
            _make_due(taken, due_field, until)
            _make_due(hopeless, due_field, now + aside_for if aside_for else None)
            _setbacks(step, hopeless).update(is_set_aside=True)
        for row in hopeless:
            log.error("Work on %s %s has been set aside", row._meta.verbose_name, row.pk)
    needs()
    if step in Setback.Step.values:
        count_attempts(step, [str(row.pk) for row in taken], now)
    return [Lease(row, due_field, until) for row in taken]


def _sort_out[Row: Model](found: list[Row], step: str) -> tuple[list[Row], list[Row]]:
    """Those to take now, and those to set aside. One that has come due since gets one more go."""
    suspects = {one.key: one for one in _setbacks(step, found).filter(attempts__gte=ALONE_AFTER)}
    if not (first := suspects.get(str(found[0].pk))):
        return [row for row in found if str(row.pk) not in suspects], []
    if first.attempts >= MOST_ATTEMPTS and not first.is_set_aside:
        return [], found[:1]
    return found[:1], []


def _step(model: type[Model], due_field: str) -> str:
    return f"{model._meta.label}.{due_field}"


def _setbacks[Row: Model](step: str, rows: list[Row]) -> QuerySet[Setback]:
    if step not in Setback.Step.values:
        return Setback.objects.none()
    return Setback.objects.filter(step=step, key__in=[str(row.pk) for row in rows])


def _make_due[Row: Model](rows: list[Row], due_field: str, at: datetime | None) -> None:
    if rows:
        manager = type(rows[0])._default_manager
        manager.filter(pk__in=[row.pk for row in rows]).update(**{due_field: at})
