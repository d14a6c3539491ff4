"""Celery's ways in. Each task sweeps for what is due, so any of them may be lost or run twice."""

from celery import shared_task
from django.utils import timezone

from ingestion.base.locks import lock_if_free
from ingestion.base.sweeps import sweep
from ingestion.base.watchdog import SLOW_LIMIT, watchdog
from newsrooms.alerts.delivery import deliver_due
from newsrooms.alerts.notices import review_silence
from newsrooms.alerts.schedule import queue_due_briefs
from newsrooms.alerts.watching import watch


@shared_task
@watchdog(SLOW_LIMIT)
def watch_reaction() -> None:
    with lock_if_free("reaction") as mine:
        if mine:
            watch(timezone.now())


@shared_task
def deliver_messages() -> None:
    sweep(deliver_due, seconds=10)


@shared_task
def queue_briefs() -> None:
    queue_due_briefs(timezone.now())


@shared_task
def notice_silence() -> None:
    review_silence(timezone.now())
