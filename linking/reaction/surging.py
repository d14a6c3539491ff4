"""What is usual for an article, and whether its reaction is far above that."""

import math
import statistics
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

SPAN = timedelta(minutes=30)
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Where each band of age ends. An article past the last is held to what is usual in that one.
AGES = [timedelta(hours=hours) for hours in (0.5, 1, 1.5, 2, 3, 4, 6, 8, 12, 18, 24)]

# No rule may ask for less, so one account, or a handful, never makes an alert.
FEWEST_PEOPLE = 5
LEAST_MULTIPLE = 3

FIRST_GUESS = 2.0  # people, until there are readings
GUESS_WEIGHT = 5  # in stories
LEAST_USUAL = 1.0  # people
FEWEST_PEERS = 4

LEAST_LEFT = 0.5
RISE = 1.5  # over the subject's own earlier level
BEYOND_CHANCE = 3  # standard deviations of a count
SHORTEST_WATCH = timedelta(minutes=4)


def period_end(moment: datetime) -> datetime:
    return moment + (EPOCH - moment) % SPAN


def age_band(age: timedelta) -> int:
    return bisect_left(AGES, age)


class Rate(NamedTuple):
    stories: float
    per_person: float  # who is posting on other things


@dataclass(frozen=True)
class Baseline:
    """For one kind of reaction. It scales with the stream, so the time of day, a new source and
    a gap all move it as they move the counts.
    """

    rates: Mapping[tuple[int | None, int], Rate]  # by outlet, or None for all, and band of age

    def usual(self, outlet: int, age: int, bustle: float, peers: Sequence[int] = ()) -> float:
        """`peers` are the counts, at this moment, of the outlet's articles on other stories."""
        age = min(age, len(AGES) - 1)
        people = FIRST_GUESS
        if len(peers) >= FEWEST_PEERS:
            people = max(people, statistics.median(peers))
        # From the vaguest to the most exact, each counting for as many stories as it has.
        for key in ((None, age), (outlet, age - 1), (outlet, age)):
            if rate := self.rates.get(key):
                trust = rate.stories / (rate.stories + GUESS_WEIGHT)
                people += trust * (rate.per_person * bustle - people)
        return max(people, LEAST_USUAL)

    def fading(self, outlet: int, then: int, now: int, bustle: float) -> float:
        """How much of an article's reaction is usually left between two ages."""
        left = self.usual(outlet, now, bustle) / self.usual(outlet, then, bustle)
        return min(max(left, LEAST_LEFT), 1)


def is_unusual(people: int, usual: float) -> bool:
    return people >= FEWEST_PEOPLE and people >= LEAST_MULTIPLE * usual


def is_above_its_past(people: int, if_unchanged: Sequence[float], half_hours: float) -> bool:
    """Some subjects are always much discussed, and that is not news."""
    if not if_unchanged:
        return False
    expected = statistics.median(if_unchanged)
    chance = math.sqrt(expected / min(half_hours, 1))  # a shorter past is less sure
    return people >= max(RISE * expected, expected + BEYOND_CHANCE * chance)


def is_climbing(times: Sequence[datetime], since: datetime, now: datetime) -> bool:
    """Within the time that it has been listened for, so that starting to listen is no rise."""
    if now - since < SHORTEST_WATCH:
        return False
    middle = since + (now - since) / 2
    early, late = sum(since <= at < middle for at in times), sum(at >= middle for at in times)
    return late > RISE * early and late - early >= BEYOND_CHANCE * math.sqrt(late + early)


def trend(people: int, before: int) -> str:
    if abs(people - before) < max(2 * math.sqrt(people + before), before / 4, 1):
        return "steady"
    return "rising" if people > before else "falling"
