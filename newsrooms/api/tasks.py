from celery import shared_task
from django.utils import timezone

from ingestion.base.sweeps import sweep
from newsrooms.api.changes import recording


@shared_task
def record_changes() -> None:
    sweep(recording.record_changes, seconds=2)


@shared_task
def expire_changes() -> None:
    recording.expire_changes(timezone.now())
