from celery import shared_task
from django.utils import timezone

from ingestion.models import Pulse


@shared_task
def worker_pulse() -> None:
    Pulse.record(Pulse.Process.WORKER, timezone.now())


@shared_task
def fetcher_pulse() -> None:
    Pulse.record(Pulse.Process.FETCHER, timezone.now())
