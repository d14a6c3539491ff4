"""What is known about an article and its candidate tags at one moment."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import chain

PostTerms = Sequence[str]
Profile = dict[str, float]  # tf.idf by term

# A filtered stream is full of the very words it was filtered for. On a day with one big story
# they would weigh nothing, so no term is taken to be commoner than this.
LARGEST_SHARE = 0.05


@dataclass(frozen=True)
class Background:
    """How common terms are, from a sample of the stream."""

    posts: int
    posts_with: Mapping[str, int]

    def idf(self, term: str) -> float:
        share = (self.posts_with.get(term, 0) + 1) / (self.posts + 2)
        return -math.log(min(share, LARGEST_SHARE))

    def profile(self, counts: Counter[str]) -> Profile:
        return {term: count * self.idf(term) for term, count in counts.items()}

    def profile_of_posts(self, posts: Iterable[PostTerms]) -> Profile:
        return self.profile(Counter(chain.from_iterable(posts)))


@dataclass(frozen=True)
class Candidate:
    hashtag_id: int
    tag: str
    in_bag: Sequence[PostTerms]
    posts_in_stream: int
    stream_sample: Sequence[PostTerms]


@dataclass(frozen=True)
class Evidence:
    article_terms: Counter[str]
    bag_size: int
    first_stored_at: datetime | None  # of the bag's posts, which expire in that order
    candidates: Sequence[Candidate]
    background: Background

    @cached_property
    def bag_profiles(self) -> list[Profile]:
        """For each candidate, the profile of the bag's posts that have it."""
        return [self.background.profile_of_posts(candidate.in_bag) for candidate in self.candidates]
