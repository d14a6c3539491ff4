"""Whether regular backups are still being made."""

from datetime import datetime, timedelta

from ingestion.models import Pulse
from newsrooms.health.checks import Check, State, seconds_since, time_since

LATE_AFTER = timedelta(days=2)


def check_backups(now: datetime) -> Check:
    last = Pulse.objects.filter(process=Pulse.Process.BACKUP).first()
    if last is None:
        advice = "Whoever runs the server can have “intheknow backup --keep 7” run nightly."
        return Check("backups", "Backups", State.QUIET, "None are made regularly.", advice)
    summary = f"The last was made {time_since(last.at, now)} ago."
    figures = seconds_since("backup_age_seconds", last.at, now)
    if now - last.at > LATE_AFTER:
        advice = "Ask whoever runs the server why they have stopped."
        return Check("backups", "Backups", State.WARNING, summary, advice, figures=figures)
    return Check("backups", "Backups", State.WELL, summary, figures=figures)
