"""Whether posts are arriving, and if not, whether that is a fault."""

from datetime import datetime, timedelta

from ingestion.collecting.coverage import USUAL_LAG
from ingestion.models import Source
from newsrooms.health.checks import Check, State, seconds_since, time_since

UNHEARD_AFTER = timedelta(minutes=15)


def check_sources(now: datetime) -> list[Check]:
    sources = list(Source.objects.all())
    checks = [_check(source, now) for source in sources]
    if not any(source.is_active for source in sources):
        summary = "No network is being listened to, so no posts arrive."
        advice = "Resume a source." if sources else "Add a source. Bluesky is free."
        checks.append(Check("sources", "Sources", State.QUIET, summary, advice))
    return checks


def source_trouble(source: Source, now: datetime) -> str:
    """Why an active source is silent, or nothing if there is no fault."""
    if source.is_unwatched(now):
        return f"{Source.UNWATCHED}."
    if source.state in (Source.State.IDLE, Source.State.LIMITED):
        return ""
    if source.state not in (Source.State.STARTING, Source.State.COLLECTING):
        return f"{source.get_state_display()}."
    return "Nothing is arriving." if _is_unheard(source, now) else ""


def _is_unheard(source: Source, now: datetime) -> bool:
    # While it catches up, posts arrive though `heard_until` is far behind.
    heard = max(filter(None, [source.heard_until, source.last_post_at]), default=source.edited_at)
    return now - heard > UNHEARD_AFTER


def _check(source: Source, now: datetime) -> Check:
    state, summary = _verdict(source, now)
    is_faulty = state in (State.WARNING, State.BROKEN)
    if source.state == Source.State.REFUSED:
        advice = "Check its token and its plan, then resume it."
    else:
        advice = "It keeps trying by itself. If this lasts, check its address."
    figures = {
        "source_posts_per_minute": source.posts_per_minute if state == State.WELL else 0,
        **seconds_since("source_lag_seconds", source.heard_until, now),
    }
    errors = [source.last_error] if is_faulty and source.last_error else []
    key = f"{source.network}_{source.pk}"
    return Check(key, str(source), state, summary, advice if is_faulty else "", errors, figures)


def _verdict(source: Source, now: datetime) -> tuple[State, str]:
    if not source.is_active:
        return State.QUIET, "Paused."
    if trouble := source_trouble(source, now):
        if source.is_unwatched(now):
            return State.UNKNOWN, trouble
        may_pass = source.state != Source.State.REFUSED and not _is_unheard(source, now)
        return State.WARNING if may_pass else State.BROKEN, trouble
    if source.state != Source.State.COLLECTING:
        return State.QUIET, f"{source.get_state_display()}."
    if source.last_post_at is None:
        return State.QUIET, "Connected. There has been no post worth keeping yet."
    if not source.posts_per_minute:
        since = time_since(source.last_post_at, now)
        return State.QUIET, f"Connected. The last post worth keeping came {since} ago."
    rate = f"{source.posts_per_minute:,} a minute"
    if source.heard_until and now - source.heard_until > USUAL_LAG:
        return State.WELL, f"Catching up at {rate}, {time_since(source.heard_until, now)} behind."
    return State.WELL, f"Posts are arriving: {rate}."
