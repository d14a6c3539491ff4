from celery import shared_task
from django.utils import timezone

from ingestion.base.meaning_model import meaning_model
from ingestion.base.sweeps import sweep
from ingestion.base.watchdog import SLOW_LIMIT, watchdog
from labeling import readers
from labeling.evaluation import recording


@shared_task
def gather_labels() -> None:
    readers.doubt_uncounted(timezone.now())
    sweep(readers.gather_due_labels, seconds=10)


@shared_task
def keep_records() -> None:
    meaning_model()  # which may have to be downloaded, and that is no hang
    with watchdog(SLOW_LIMIT):
        recording.keep_records(timezone.now())
