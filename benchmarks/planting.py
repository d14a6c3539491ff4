"""Making days of news with background reaction, a daily rhythm, and surges planted in them."""

import math
import random
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count, islice
from typing import Any

import numpy as np

from benchmarks.stream import NOT_A_WORD
from ingestion.text.plain import html_to_text, shorten
from ingestion.text.terms import terms

START = datetime(2026, 3, 2, tzinfo=UTC)
DAY = 24 * 60  # all times here are in minutes
DAYS = 3  # the first has no surges
ARTICLES_A_DAY = 80
CHATTER = 15  # posts a minute, on other things, at an average hour
# People in half an hour, for a new article at an average hour.
OUTLETS = {
    "large.example": {"sharing": 6.0, "discussion": 8.0},
    "small.example": {"sharing": 1.0, "discussion": 3.0},
}
POPULARITY_SPREAD = 0.5  # of its logarithm

# Each gives the rate, as a share of the peak, so many minutes after the start.
SHAPES: dict[str, Callable[[float], float]] = {
    "step": lambda t: float(t < 90),
    "spike": lambda t: math.exp(-t / 12),
    "quick ramp": lambda t: max(1 - abs(t - 30) / 30, 0),
    "slow ramp": lambda t: max(1 - abs(t - 120) / 120, 0),
}
LONGEST_SURGE = 240


def rhythm(minute: float) -> float:
    """Seven times as busy in the afternoon as at four in the morning."""
    return 1 - 0.75 * math.cos(2 * math.pi * (minute - 240) / DAY)


@dataclass
class Item:
    url: str
    title: str
    summary: str
    outlet: str
    published: int
    minutes: dict[str, list[float]] = field(default_factory=dict)  # of its posts, by kind

    def usual(self, kind: str, minute: float) -> float:
        """The true mean for its outlet, age and hour, in the half hour up to then."""
        middle = minute - 15
        fading = 0.15 + 0.85 * math.exp(-max(middle - self.published, 0) / 300)
        return OUTLETS[self.outlet][kind] * fading * rhythm(middle)


@dataclass(frozen=True)
class Planted:
    item: Item
    kind: str
    shape: str
    start: int

    def reaches(self, multiple: float, people: int) -> int | None:
        """The first minute at which its half hour truly has that much."""
        times = sorted(self.item.minutes[self.kind])
        for minute in range(self.start, self.start + LONGEST_SURGE):
            heard = bisect_right(times, minute) - bisect_right(times, minute - 30)
            if heard >= max(people, multiple * self.item.usual(self.kind, minute)):
                return minute
        return None


class News:
    def __init__(
        self, articles: list[dict[str, Any]], posts: list[dict[str, Any]], seed: int
    ) -> None:
        self.chance, self.dice = random.Random(seed), np.random.default_rng(seed)
        self.words = [NOT_A_WORD.sub("", post["text"]).split() for post in posts]
        with_summaries = [one for one in articles if len(html_to_text(one["summary"])) > 60]
        shuffled = self.chance.sample(with_summaries, len(with_summaries))
        chosen = islice(_on_different_stories(shuffled), ARTICLES_A_DAY * DAYS)
        self.items = [self._item(number, one) for number, one in enumerate(chosen)]

    def plant(self, surges: int) -> list[Planted]:
        """Each peaks at 3 to 40 times the usual, from 10 minutes to 12 hours after publication."""
        late = [item for item in self.items if DAY <= item.published < (DAYS - 0.5) * DAY]
        planted = []
        for item in self.chance.sample(late, surges):
            kind, shape = (
                self.chance.choice(["sharing", "discussion"]),
                self.chance.choice(list(SHAPES)),
            )
            start = min(
                item.published + round(10 * 72 ** self.chance.random()), DAYS * DAY - LONGEST_SURGE
            )
            peak = max(item.usual(kind, start), 3) * 3 * (40 / 3) ** self.chance.random() / 30
            rates = [peak * SHAPES[shape](minute) for minute in range(LONGEST_SURGE)]
            item.minutes[kind] += self._times(start, rates)
            planted.append(Planted(item, kind, shape, start))
        return planted

    def article_lines(self) -> Iterator[dict[str, str]]:
        for item in self.items:
            yield {
                "url": item.url,
                "title": item.title,
                "summary": item.summary,
                "published": moment(item.published).isoformat(),
            }

    def post_lines(self) -> Iterator[dict[str, str]]:
        chatter = self._times(0, [CHATTER * rhythm(minute) for minute in range(DAYS * DAY)])
        posts = [(minute, self._filler(20)) for minute in chatter]
        for item in self.items:
            posts += [(at, f"{self._filler(6)} {item.url}") for at in item.minutes["sharing"]]
            posts += [(at, self._remark_on(item)) for at in item.minutes["discussion"]]
        for id, (minute, text) in zip(count(10**18), sorted(posts)):
            yield {
                "id": str(id),
                "author_id": str(id),
                "text": text,
                "created_at": moment(minute).isoformat(),
            }

    def _item(self, number: int, article: dict[str, Any]) -> Item:
        minutes = range(DAYS * DAY)
        (published,) = self.chance.choices(minutes, list(map(rhythm, minutes)))
        outlet = self.chance.choice(list(OUTLETS))
        summary = shorten(html_to_text(article["summary"]), 300)
        item = Item(
            f"https://{outlet}/story-{number}", article["title"], summary, outlet, published
        )
        for kind in OUTLETS[outlet]:
            popularity = self.chance.lognormvariate(-(POPULARITY_SPREAD**2) / 2, POPULARITY_SPREAD)
            its_day = range(published, min(published + DAY, DAYS * DAY))
            rates = [popularity * item.usual(kind, minute + 15) / 30 for minute in its_day]
            item.minutes[kind] = self._times(published, rates)
        return item

    def _times(self, start: int, rates: list[float]) -> list[float]:
        counts = enumerate(self.dice.poisson(rates).tolist(), start)
        return [minute + self.chance.random() for minute, posts in counts for _ in range(posts)]

    def _filler(self, most: int) -> str:
        return " ".join(self.chance.choice(self.words)[:most]) or "hm"

    def _remark_on(self, item: Item) -> str:
        """Most of the headline, a few words of the summary, and a few of somebody's own."""
        headline = [word for word in item.title.split() if self.chance.random() < 0.8]
        summary = item.summary.split()
        start = self.chance.randrange(len(summary))
        return " ".join([*headline, *summary[start : start + 6], self._filler(4)])


def _on_different_stories(articles: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """A story alerts once, so a second surge on one would be held back on purpose."""
    taken: list[set[str]] = []
    for article in articles:
        own = set(terms(f"{article['title']} {html_to_text(article['summary'])[:300]}"))
        if all(len(own & other) < 3 for other in taken):
            taken.append(own)
            yield article


def moment(minute: float) -> datetime:
    return START + timedelta(minutes=minute)
