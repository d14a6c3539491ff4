"""What is known about an article and its candidate tags at one moment."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from itertools import chain
from typing import NamedTuple, Self

from ingestion.base.meaning_model import Vector
from ingestion.text.keywords import FoundKeyword
from ingestion.text.phrases import make_phrases
from ingestion.text.terms import terms

type Profile = dict[str, float]  # tf.idf by term
type Window = tuple[datetime, datetime]

# A filtered stream is full of the very words it was filtered for. On a day with one big story
# they would weigh nothing, so no term is taken to be commoner than this.
LARGEST_SHARE = 0.05
TYPICAL_EMBEDDED = 8  # how many of a tag's typical posts have a vector


@dataclass(frozen=True)
class Subject:
    """What hashtags are wanted for: an article, or a draft of one."""

    headline: str
    text: str  # the article's gist
    body: str
    keywords: Sequence[FoundKeyword]
    published_at: datetime
    is_foreign: bool = False
    unseen_posts: frozenset[int] = frozenset()  # by id: an evaluation withholds them

    @cached_property
    def phrases(self) -> list[str]:
        return make_phrases(keyword.text for keyword in self.keywords)

    @cached_property
    def terms(self) -> Counter[str]:
        """The terms of the headline and sub-headline, counted through the whole article."""
        counts = Counter(terms(self.text))
        counts.update(term for term in terms(self.body) if term in counts)
        return counts


class SeenPost(NamedTuple):
    id: int
    text: str
    terms: list[str]
    tags: list[str]
    person: int
    weight: float
    repost_of: str
    stored_at: datetime


@dataclass(frozen=True)
class Background:
    """An even sample of the stream's tagged posts, which says how common terms are."""

    posts: Sequence[SeenPost]

    @cached_property
    def posts_with(self) -> Counter[str]:
        return Counter(chain.from_iterable(set(post.terms) for post in self.posts))

    @cached_property
    def _idf_by_count(self) -> list[float]:
        shares = (count / (len(self.posts) + 2) for count in range(1, len(self.posts) + 2))
        return [-math.log(min(share, LARGEST_SHARE)) for share in shares]

    def idf(self, term: str) -> float:
        return self._idf_by_count[self.posts_with.get(term, 0)]

    def profile(self, counts: Mapping[str, float]) -> Profile:
        return {term: count * self.idf(term) for term, count in counts.items()}

    def article_profile(self, subject: Subject) -> Profile:
        """Of its keywords too, and with a word's tenth mention adding less than its second."""
        counts = subject.terms | Counter(terms(" ".join(word.text for word in subject.keywords)))
        return self.profile({term: 1 + math.log(count) for term, count in counts.items()})

    def likeness(self, profile: Profile, post: SeenPost) -> float:
        return cosine(profile, {term: self.idf(term) for term in post.terms})

    def profile_of_posts(self, posts: Iterable[SeenPost]) -> Profile:
        return self.profile(Counter(chain.from_iterable(post.terms for post in posts)))


def cosine(first: Profile, second: Profile) -> float:
    product = math.fsum(first[term] * second[term] for term in first.keys() & second.keys())
    lengths = math.hypot(*first.values()) * math.hypot(*second.values())
    return min(product / lengths, 1.0) if lengths else 0.0


@dataclass(frozen=True)
class Candidate:
    """A tag, and its use in the whole window."""

    hashtag_id: int
    tag: str
    spelling: str
    posts: int
    people: int
    networks: Sequence[str]
    sample: Sequence[SeenPost]  # of all its posts, whatever they are about
    matches: Sequence[SeenPost]  # its posts among those found for the article, best first


@dataclass(frozen=True)
class Watch:
    """A new post is worth ranking again for if its terms' weights add up to the bar."""

    weights: Profile
    bar: float

    def weight_of(self, post_terms: Iterable[str]) -> float:
        return math.fsum([self.weights[term] for term in self.weights.keys() & post_terms])

    def is_met_by(self, post_terms: Iterable[str]) -> bool:
        weight = self.weight_of(post_terms)
        return weight > 0 and weight >= self.bar


@dataclass(frozen=True)
class Evidence:
    subject: Subject
    background: Background
    matches: Sequence[SeenPost]
    candidates: Sequence[Candidate]
    watch: Watch

    def examples(self, candidate: Candidate) -> Sequence[SeenPost]:
        """The tag's posts, those that best show why it was proposed first."""
        return candidate.matches

    def with_only(self, candidates: Sequence[Candidate]) -> Self:
        """As if nobody had used any other tag."""
        return replace(self, candidates=candidates)


@dataclass(frozen=True)
class EmbeddedEvidence(Evidence):
    """Evidence with the meaning of the posts that matter most."""

    vectors: Mapping[int, Vector]  # by post
    nearest: Sequence[SeenPost]  # the article's conversation, nearest in meaning first
    typical: Mapping[str, Sequence[SeenPost]]  # by tag: its sample, without echoes
    closest: Mapping[str, Sequence[SeenPost]]  # by tag: nearest in meaning first, without echoes

    def examples(self, candidate: Candidate) -> Sequence[SeenPost]:
        posts = [*self.closest[candidate.tag], *candidate.matches, *candidate.sample]
        return list({post.id: post for post in posts}.values())

    def with_only(self, candidates: Sequence[Candidate]) -> Self:
        tags = {candidate.tag for candidate in candidates}
        nearest = [post for post in self.nearest if not tags.isdisjoint(post.tags)]
        return replace(self, candidates=candidates, nearest=nearest)
