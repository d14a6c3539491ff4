"""Counting the people who write on a subject: words find them, and meaning decides."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple, Self

from ingestion.base.meaning_model import Vector
from ingestion.text.phrases import make_phrases, phrase_terms
from ingestion.text.terms import terms

# For the cosine of a post's meaning and the article's, plus a little for each term that they share.
# docs/reaction.md has the precision and recall that these give.
ABOUT_IT = 0.66
PER_TERM, MOST_TERMS = 0.02, 5
# A post that is mostly the article's words, or has most of its headline, is retelling it.
RETELLING, RETOLD_TERMS, RETOLD_SHARE = 0.2, 4, 0.6
# Once several people are plainly on it, a post that comes near is likely to be on it too.
CONVERSATION, NEAR_IT = 5, 0.6
CLOSE_TERMS = 3  # posts that share this many are far likelier to be on it, so are sampled apart
FIRST_SAMPLE, FULL_SAMPLE = 30, 150  # people
ENOUGH_FOUND = 20  # with this many of the first sample on topic, its share is known well enough
POSTS_PER_PERSON = 3


class Heard(NamedTuple):
    id: int
    person: int
    created_at: datetime
    terms: list[str]
    link_keys: list[str]
    repost_of: str


@dataclass(frozen=True)
class Topic:
    phrases: Collection[frozenset[str]]
    terms: frozenset[str]
    headline_terms: frozenset[str]
    meaning: Vector

    @classmethod
    def of(cls, headline: str, gist: str, keywords: Iterable[str], meaning: Vector) -> Self:
        phrases = [phrase_terms(phrase) for phrase in make_phrases(keywords)]
        return cls(phrases, frozenset(terms(gist)), frozenset(terms(headline)), meaning)

    def nearness(self, post_terms: Iterable[str], meaning: Vector) -> float:
        own = set(post_terms)
        shared = len(self.terms & own)
        retells = shared >= RETOLD_TERMS and (
            shared >= RETOLD_SHARE * len(own)
            or len(self.headline_terms & own) >= max(RETOLD_SHARE * len(self.headline_terms), 2)
        )
        by_words = PER_TERM * min(shared, MOST_TERMS) + RETELLING * retells
        return float(meaning @ self.meaning) + by_words


@dataclass
class Sample:
    """People who match a topic equally closely. Their ids are hashes, so any order is random."""

    people: list[list[Heard]]
    judged: list[tuple[float, Heard]] = field(default_factory=list)  # each one's nearest post

    def found(self, bar: float) -> list[Heard]:
        return [post for nearness, post in self.judged if nearness >= bar]

    def estimate(self, bar: float) -> float:
        return len(self.found(bar)) * len(self.people) / len(self.judged)

    def next_people(self) -> list[list[Heard]]:
        if not self.judged:
            return self.people[:FIRST_SAMPLE]
        is_unsure = 0 < len(self.found(ABOUT_IT)) < ENOUGH_FOUND
        return self.people[len(self.judged) : FULL_SAMPLE] if is_unsure else []


@dataclass(frozen=True)
class Discussion:
    people: int = 0
    is_estimate: bool = False
    found: Sequence[Heard] = ()
    matching: frozenset[int] = frozenset()  # everybody who used its words


class TermIndex:
    def __init__(self, posts: Iterable[Heard]) -> None:
        self.posts = sorted(posts, key=lambda post: (post.person, post.created_at))
        self.with_term: dict[str, set[int]] = defaultdict(set)
        for place, post in enumerate(self.posts):
            for term in post.terms:
                self.with_term[term].add(place)

    def samples(self, topic: Topic) -> list[Sample]:
        """Those who share several of its terms, and those who only match a phrase."""
        shared: Counter[int] = Counter()
        for term in self.with_term.keys() & topic.terms:
            shared.update(self.with_term[term])
        close = self._by_person(place for place, count in shared.items() if count >= CLOSE_TERMS)
        matching: set[int] = set()
        for phrase in topic.phrases:
            if phrase <= self.with_term.keys():
                matching |= set.intersection(*(self.with_term[term] for term in phrase))
        loose = [
            posts for person, posts in self._by_person(matching).items() if person not in close
        ]
        return [Sample(people) for people in (list(close.values()), loose) if people]

    def _by_person(self, places: Iterable[int]) -> dict[int, list[Heard]]:
        people: dict[int, list[Heard]] = {}
        for place in sorted(places):
            people.setdefault(self.posts[place].person, []).append(self.posts[place])
        return people


def discussions(
    posts: Iterable[Heard],
    topics: Mapping[int, Topic],
    vectors_of: Callable[[set[int]], Mapping[int, Vector]],
) -> dict[int, Discussion]:
    """Each topic's. In a big one, the matching people times the on-topic share of a sample."""
    index = TermIndex(in_their_own_words(posts))
    samples = {key: index.samples(topic) for key, topic in topics.items()}
    while turns := [
        (topics[key], sample, [posts[-POSTS_PER_PERSON:] for posts in people])
        for key in topics
        for sample in samples[key]
        if (people := sample.next_people())
    ]:
        vectors = vectors_of({post.id for *_, people in turns for one in people for post in one})
        for topic, sample, people in turns:
            for one in people:
                sample.judged.append(max((topic.nearness(p.terms, vectors[p.id]), p) for p in one))
    return {key: _discussion(parts) for key, parts in samples.items()}


def in_their_own_words(posts: Iterable[Heard]) -> Iterable[Heard]:
    """Not reposts, nor later copies of a pasted text, which vary only in links and numbers."""
    originals: dict[tuple[str, ...], Heard] = {}
    for post in sorted(posts, key=lambda post: (post.created_at, post.person)):
        if not post.repost_of:
            originals.setdefault(tuple(term for term in post.terms if not term.isdigit()), post)
    return originals.values()


def _discussion(samples: Sequence[Sample]) -> Discussion:
    plainly = sum(len(sample.found(ABOUT_IT)) for sample in samples)
    bar = NEAR_IT if plainly >= CONVERSATION else ABOUT_IT
    return Discussion(
        people=round(sum(sample.estimate(bar) for sample in samples)),
        is_estimate=any(one.found(bar) and len(one.judged) < len(one.people) for one in samples),
        found=[post for sample in samples for post in sample.found(bar)],
        matching=frozenset(one[0].person for sample in samples for one in sample.people),
    )
