import signal
import threading
from typing import Any

from django.core.management.base import BaseCommand

from ingestion.collecting.collector import collect


class Command(BaseCommand):
    help = "Collect posts from every active source until stopped. `up` runs this for you."
    requires_system_checks = []  # they need the database, for which this can wait

    def handle(self, **options: Any) -> None:
        stop = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        collect(stop)
