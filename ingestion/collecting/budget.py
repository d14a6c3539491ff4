"""A paid source's daily budget. It is kept in the source's row, so every process shares it."""

from datetime import UTC, datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from ingestion.models import Source
from ingestion.models.sources import billing_day
from ingestion.sources.base import BudgetSpentError, Purpose

DAY = timedelta(days=1)
# The most that can be spent at once, after a quiet spell.
BURST_SHARE = 1 / 8
SMALLEST_BURST = 30
# Only requests of a known size may spend the end of the budget: a stream that is cut has posts on
# the way. The most is twice what those can cost, at X's top rate.
RESERVE_SHARE = 1 / 5
LARGEST_RESERVE = 750
# A stream is reopened only for a worthwhile spell, because X allows few connections.
WORTH_CONNECTING = timedelta(minutes=5)
FEWEST_WORTH_CONNECTING = 10


def available(source: Source, purpose: Purpose, now: datetime) -> int:
    """How many posts may be paid for at this moment."""
    spent = source.posts_billed_today(now)
    if purpose is Purpose.UPKEEP:  # it keeps to a pace of its own, and must not be starved
        return max(source.daily_post_limit - spent, 0)
    paced, burst = _paced(source), _burst(source)
    midnight = datetime.combine(billing_day(now), time(), UTC)
    by_now = burst + (paced - burst) * ((now - midnight) / DAY)
    unearned = max(((source.spent_until or now) - now) / DAY * paced, 0)
    kept_for_stream = burst / 2 if purpose is Purpose.HEAD_START else 0
    return max(int(min(by_now - spent, burst - unearned - kept_for_stream)), 0)


def is_worth_connecting(source: Source, now: datetime) -> bool:
    enough = max(_paced(source) * (WORTH_CONNECTING / DAY), FEWEST_WORTH_CONNECTING)
    return available(source, Purpose.STREAM, now) >= enough


class SourceMeter:
    def __init__(self, source_id: int) -> None:
        self.row = Source.objects.filter(pk=source_id)
        self.taken_on = billing_day(timezone.now())

    @transaction.atomic
    def take(self, purpose: Purpose, least: int, most: int) -> int:
        now, source = timezone.now(), self.row.select_for_update(no_key=True).first()
        if source is None or (posts := min(available(source, purpose, now), most)) < least:
            raise BudgetSpentError
        self.taken_on = billing_day(now)
        self._spend(source, posts, now)
        return posts

    @transaction.atomic
    def settle(self, taken: int, used: int) -> None:
        now, source = timezone.now(), self.row.select_for_update(no_key=True).first()
        # What was taken yesterday cannot be given back to today.
        if source and (used > taken or self.taken_on == billing_day(now)):
            self._spend(source, used - taken, now)

    def _spend(self, source: Source, posts: int, now: datetime) -> None:
        spent = source.posts_billed_today(now)
        self.row.update(
            billed_posts=max(spent + posts, 0),
            billed_on=billing_day(now),
            spent_until=max(source.spent_until or now, now) + DAY * posts / max(_paced(source), 1),
        )


def _paced(source: Source) -> float:
    return source.daily_post_limit - min(source.daily_post_limit * RESERVE_SHARE, LARGEST_RESERVE)


def _burst(source: Source) -> float:
    return min(max(source.daily_post_limit * BURST_SHARE, SMALLEST_BURST), _paced(source))
