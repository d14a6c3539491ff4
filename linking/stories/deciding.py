"""Which story an article belongs to, given the articles that were published around it."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import product
from statistics import fmean

import numpy as np

from ingestion.base.meaning_model import Vector
from ingestion.text.hashtags import tag_words
from ingestion.text.terms import terms
from linking.meanings import stacked

# The log-odds that two articles are on one story: a logistic regression, rounded, on 300
# model-labelled pairs. docs/stories.md says how it and the thresholds were chosen.
BASE = -7.0
MEANING = 14.5
WORDS = 4.2
CROWDING = -6.2
HOUSE_STYLE = -1.4
EACH_DAY = -0.55
MOST_DAYS = 6
# Set, not fitted, as the corpora's streams are thin: one narrow tag outweighs different wording.
TAGS = 5.5
TAGS_LEFT_AFTER_A_DAY = 0.6  # a tag outlives its event, and is used for the next
# The mean log-odds that joins, and how much more it takes when one pair is all the evidence.
# Both were tuned on model-labelled samples, where most mistakes were stories of two.
JOIN = 0.5
DOUBT = 1.5

# An article's crowding is how near it is to the article at this place among its neighbours.
# In a saga all articles are alike, so it takes more to show that two are on one event.
CROWD_SHARE = 0.05
SMALLEST_CROWD = 20
USUAL_CROWDING = 0.25  # assumed when there is no crowd to measure

NEAREST = 8  # articles, whose stories are considered
MOST_COMPARED = 12  # of a story's articles


@dataclass(frozen=True, eq=False)
class Item:
    """An article, as grouping sees it."""

    id: int
    outlet: int
    published_at: datetime
    meaning: Vector
    terms: frozenset[str]
    # Its recommended tags: the score of a specific one, and 0 for a general one.
    tags: Mapping[str, float]


class Neighbourhood:
    """The articles of a few days, and their stories."""

    def __init__(self, placed: Iterable[tuple[Item, int]]) -> None:
        self.items: dict[int, Item] = {}
        self.story_of: dict[int, int] = {}
        self._members: dict[int, set[int]] = defaultdict(set)
        self._tagged: dict[str, set[int]] = defaultdict(set)
        self._terms: Counter[str] = Counter()
        self._outlets: Counter[int] = Counter()
        for item, story in placed:
            self.put(item, story)

    def put(self, item: Item, story: int) -> None:
        """Add an article, or replace what was known of it."""
        if old := self.items.get(item.id):
            self._members[self.story_of[old.id]].remove(old.id)
            self._terms.subtract(old.terms)
            self._outlets[old.outlet] -= 1
            for tag in old.tags:
                self._tagged[tag].remove(old.id)
        self.items[item.id], self.story_of[item.id] = item, story
        self._members[story].add(item.id)
        self._terms.update(item.terms)
        self._outlets[item.outlet] += 1
        for tag in item.tags:
            self._tagged[tag].add(item.id)

    def merge(self, absorbed: int, survivor: int) -> None:
        for member in self._members.pop(absorbed, ()):
            self.story_of[member] = survivor
            self._members[survivor].add(member)

    def stories_for(self, item: Item) -> list[int]:
        """The other stories that the article fits, best first.

        If it has a story already, that has to fit as a whole. Fit is the mean over both stories'
        articles, never the best pair, so that a chain of similar articles cannot join two events.
        """
        others = [other for other in self.items.values() if other.id != item.id and other.terms]
        if not others or not item.terms:
            return []
        nearness = stacked(other.meaning for other in others) @ item.meaning
        order = np.argsort(-nearness, kind="stable")
        place = max(SMALLEST_CROWD, int(CROWD_SHARE * len(others)))
        crowding = float(nearness[order[place]]) if place < len(others) else USUAL_CROWDING

        own = self.story_of.get(item.id)
        ours = [item] if own is None else self._sample(own)
        reach = {tag: self._reach(tag) for member in ours for tag in member.tags}
        near = {others[at].id for at in order[:NEAREST]}
        for tag in item.tags:
            near.update(sorted(self._tagged[tag])[-NEAREST:])

        def fit(story: int) -> float:
            # A broad tag is mostly on other stories. Squared, or names joined separate events.
            narrowness = {
                tag: ((stories[own] + stories[story]) / max(stories.total(), 1)) ** 2
                for tag, stories in reach.items()
            }
            odds = [
                self._likeness(*pair, narrowness) for pair in product(ours, self._sample(story))
            ]
            return CROWDING * crowding + fmean(odds) - DOUBT / len(odds)

        fits = {story: fit(story) for story in {self.story_of[id] for id in near} - {own}}
        return sorted((s for s in fits if fits[s] >= JOIN), key=lambda s: (-fits[s], s))

    def _reach(self, tag: str) -> Counter[int | None]:
        """By story, the articles with the tag or its words: few get #biden, but many say it."""
        spelled = set(terms(tag_words(tag)))
        return Counter(
            self.story_of[id]
            for id, item in self.items.items()
            if tag in item.tags or (spelled and spelled <= item.terms)
        )

    def _sample(self, story: int) -> Sequence[Item]:
        """Spread over the story's life from its first article, which holds it to its subject."""
        members = sorted(map(self.items.__getitem__, self._members[story]), key=_in_order)
        return members[:: math.ceil(len(members) / MOST_COMPARED)]

    def _likeness(self, first: Item, second: Item, narrowness: Mapping[str, float]) -> float:
        days = abs(first.published_at - second.published_at) / timedelta(days=1)
        # An outlet's articles sound alike, which tells nothing where it is the only outlet.
        rivals = 1 - self._outlets[first.outlet] / len(self.items)
        tags = sum(
            score * second.tags[tag] * narrowness[tag]
            for tag, score in first.tags.items()
            if tag in second.tags
        )
        return (
            BASE
            + TAGS * min(tags, 1) * math.pow(TAGS_LEFT_AFTER_A_DAY, days)
            + MEANING * float(first.meaning @ second.meaning)
            + WORDS * self._shared_words(first, second)
            + HOUSE_STYLE * rivals * (first.outlet == second.outlet)
            + EACH_DAY * min(days, MOST_DAYS)
        )

    def _shared_words(self, first: Item, second: Item) -> float:
        """The cosine of their terms, each weighted by its rarity in these days' articles."""
        shared = self._weight(first.terms & second.terms)
        return shared and shared / math.sqrt(self._weight(first.terms) * self._weight(second.terms))

    def _weight(self, some: Iterable[str]) -> float:
        total = len(self.items) + SMALLEST_CROWD  # among a few articles, no word is common yet
        return sum(math.log(total / (self._terms[term] + 0.5)) ** 2 for term in some)


def _in_order(item: Item) -> tuple[datetime, int]:
    return item.published_at, item.id
