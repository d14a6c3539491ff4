from celery import shared_task
from django.utils import timezone

from ingestion.base.sweeps import sweep
from labeling import readers
from labeling.evaluation import recording


@shared_task
def gather_labels() -> None:
    readers.doubt_uncounted(timezone.now())
    sweep(readers.gather_due_labels, seconds=10)


@shared_task
def keep_records() -> None:
    recording.keep_records(timezone.now())
