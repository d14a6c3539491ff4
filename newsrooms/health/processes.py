"""Whether the background processes get work done, judged by their pulses."""

from datetime import datetime

from ingestion.models import Pulse
from ingestion.models.pulses import MISSED_AFTER
from newsrooms.health.checks import Check, State, seconds_since, time_since

Process = Pulse.Process

# What it does, and what follows when it does not.
DUTIES = {
    Process.BEAT: ("Hands out work.", "no feed is polled and no article is ranked"),
    Process.WORKER: ("Finds keywords, tags and stories.", "new articles get no tags"),
    Process.FETCHER: ("Polls feeds and sends alerts.", "no articles arrive and no alerts go out"),
    Process.COLLECTOR: ("Listens to the networks.", "no posts are collected"),
}
ADVICE = "Whoever runs the server should look at its log, and restart In The Know."


def check_processes(now: datetime) -> list[Check]:
    pulses = dict(Pulse.objects.values_list("process", "at"))
    working = {process for process, at in pulses.items() if now - at <= MISSED_AFTER}
    checks = []
    for process, (duty, loss) in DUTIES.items():
        at, advice = pulses.get(process), ""
        if process in working:
            state, summary = State.WELL, duty
        elif process in (Process.WORKER, Process.FETCHER) and Process.BEAT not in working:
            state, summary = State.UNKNOWN, "The scheduler is giving it nothing to do."
        else:
            fault = f"has done nothing for {time_since(at, now)}" if at else "has not started"
            state, summary, advice = State.BROKEN, f"It {fault}, so {loss}.", ADVICE
        figures = seconds_since("pulse_age_seconds", at, now)
        checks.append(Check(process.value, process.label, state, summary, advice, figures=figures))
    return checks
