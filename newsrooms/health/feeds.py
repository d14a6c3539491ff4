"""Whether articles are arriving, and if not, whether that is a fault."""

from datetime import datetime, timedelta

from ingestion.models import Article, Feed
from ingestion.timing import POLL_INTERVAL
from newsrooms.health.checks import Check, State, seconds_since, time_since

UNPOLLED_AFTER = 3 * POLL_INTERVAL
QUIET_AFTER = timedelta(hours=2)
NO_NEWS_AFTER = timedelta(days=3)  # a small newsroom may publish nothing over a weekend
NO_NEWS = f"The feeds answer, but have had no new article for {NO_NEWS_AFTER.days} days."
MOST_ERRORS = 10


def check_feeds(now: datetime) -> list[Check]:
    everything = list(Feed.objects.order_by("-is_active", "-failures", "pk"))
    active = [feed for feed in everything if feed.is_active]
    latest = latest_arrival()
    errors = [
        f"{feed}{'' if feed.is_active else ' (no longer polled)'}: {feed.last_error}"
        for feed in everything
        if feed.failures
    ]
    figures = {
        "feeds_active": len(active),
        "feeds_failing": sum(bool(feed.failures) for feed in active),
        **seconds_since("latest_article_age_seconds", latest, now),
    }
    return [Check("feeds", "Feeds", *_verdict(active, latest, now), errors[:MOST_ERRORS], figures)]


def latest_arrival() -> datetime | None:
    return Article.objects.order_by("pk").values_list("first_seen_at", flat=True).last()


def feeds_trouble(active: list[Feed], latest: datetime | None, now: datetime) -> str:
    """Why the feeds as a whole are silent, or nothing if there is no fault."""
    working = [feed for feed in active if not feed.failures]
    if not working:
        return "Every feed is failing."
    # One that has never been polled has been waiting since it came due.
    polls = filter(None, (feed.polled_at or feed.poll_at for feed in working))
    if not any(now - at < UNPOLLED_AFTER for at in polls):
        return "The feeds are not being polled."
    return NO_NEWS if latest and now - latest > NO_NEWS_AFTER else ""


def _verdict(active: list[Feed], latest: datetime | None, now: datetime) -> tuple[State, str, str]:
    if not active:
        return State.QUIET, "No feed is being polled.", "Add your site's address as a feed."
    advice = "Failing feeds are tried again by themselves. If this lasts, check their addresses."
    failing = sum(bool(feed.failures) for feed in active)
    trouble = feeds_trouble(active, latest, now)
    if trouble and trouble != NO_NEWS:
        return State.BROKEN, trouble, advice if failing == len(active) else ""
    if failing:
        verb = "feed is" if failing == 1 else "feeds are"
        return State.WARNING, f"{failing:,} {verb} failing, of {len(active):,}.", advice
    if not any(feed.polled_at for feed in active):
        return State.QUIET, "Waiting for the first poll.", ""
    if trouble:
        return State.WARNING, trouble, "If you have published since, your feed may have moved."
    answer = "The feed answers" if len(active) == 1 else f"All {len(active):,} answer"
    if latest is None:
        return State.QUIET, f"{answer}. There has been no article yet.", ""
    state = State.QUIET if now - latest > QUIET_AFTER else State.WELL
    return state, f"{answer}. The latest article came {time_since(latest, now)} ago.", ""
