"""What is known about an article and its candidate tags at one moment."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

PostTerms = Sequence[str]


@dataclass(frozen=True)
class Background:
    """How common terms are, from a sample of the stream."""

    posts: int
    posts_with: Mapping[str, int]

    def idf(self, term: str) -> float:
        return math.log((self.posts + 2) / (self.posts_with.get(term, 0) + 1))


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
    candidates: Sequence[Candidate]
    background: Background
