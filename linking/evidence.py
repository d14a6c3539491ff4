"""What is known about an article and its candidate tags at one moment."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

PostTerms = Sequence[str]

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
