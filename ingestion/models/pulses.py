from datetime import datetime, timedelta

from django.db import models

MISSED_AFTER = timedelta(minutes=1)


class Pulse(models.Model):
    """When a kind of process last showed that it gets work done, which being alive does not."""

    class Process(models.TextChoices):
        BEAT = "beat", "Scheduler"
        WORKER = "worker", "Worker"
        FETCHER = "fetcher", "Fetcher"
        COLLECTOR = "collector", "Collector"
        BACKUP = "backup", "Backup"

    process = models.CharField(max_length=20, choices=Process, primary_key=True)
    at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.process

    @staticmethod
    def record(process: str, now: datetime) -> None:
        Pulse.objects.bulk_create(
            [Pulse(process, now)], update_conflicts=True, update_fields=["at"], unique_fields=["pk"]
        )
