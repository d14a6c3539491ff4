"""Finding the tagged posts that have most of an article's words, without reading them all."""

import json
import math
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from django.db import connection

from ingestion.models import Post
from linking.evidence import Background, Profile, SeenPost, Watch, Window
from linking.gathering.posts import seen

# The most posts that each round reads. The first wants one term, the second two and the third
# three, so a common term is read only where it comes with others.
ROUNDS = (3_000, 5_000, 7_000)
MOST_NEAREST = 600
MOST_COPIES, MOST_BY_PERSON = 5, 10
PADDING = 5  # terms added to each post's length, or the shortest would always lead

# OFFSET keeps the planner to the terms' order, and adding to the time keeps it from reading the
# whole window's index once for each term.
POSTINGS = """
    SELECT place, id, array_to_string(terms, ' '), array_to_string(tags, ' '), person, external_id
    FROM jsonb_to_recordset(%(lookups)s) AS (place int, term text, second text[], third text[]),
    LATERAL (
        SELECT * FROM ingestion_post
        WHERE tags <> '{{}}' AND terms @> ARRAY[term] {and_others} AND weight > 0
        AND created_at + interval '0' BETWEEN %(start)s AND %(end)s
        OFFSET 0
    ) AS post
    LIMIT %(most)s
"""
OTHERS = ("second", "third")


class Posting(NamedTuple):
    place: int  # of the term that found it
    id: int
    terms: str
    tags: str
    person: int
    external_id: str


def nearest_posts(
    weights: Profile, background: Background, window: Window, unseen: Collection[int] = ()
) -> list[SeenPost]:
    """The tagged posts with most weight in their terms, best first."""

    def cost_for_worth(term: str) -> tuple[float, int, str]:
        return (background.posts_with[term] + 1) / weights[term] ** 2, -len(term), term

    postings = _look_up(sorted(weights, key=cost_for_worth), window)
    best = islice(_without_floods(postings, Watch(weights, 0)), MOST_NEAREST)
    places = {posting.id: place for place, posting in enumerate(best) if posting.id not in unseen}
    return sorted(seen(Post.objects.filter(pk__in=places)), key=lambda post: places[post.id])


def _look_up(terms: Sequence[str], window: Window) -> Iterable[Posting]:
    """Each round starts at the term that the last ran out on."""
    found: dict[int, Posting] = {}
    for others, most in enumerate(ROUNDS):
        if len(terms) <= others:
            break
        postings = _postings(terms, others, window, most)
        # Which posts of an unfinished term were reached is chance, so none of them is kept.
        finished = postings[-1].place if len(postings) == most else len(terms)
        found |= {posting.id: posting for posting in postings if posting.place < finished}
        terms = terms[finished:]
    return found.values()


def _postings(terms: Sequence[str], others: int, window: Window, most: int) -> list[Posting]:
    """The later terms are dealt into `others` hands, and a post needs a term from each."""
    hands = OTHERS[:others]
    lookups = [
        {"place": place, "term": term}
        | {hand: terms[start::others] for start, hand in enumerate(hands, place + 1)}
        for place, term in enumerate(terms)
    ]
    query = POSTINGS.format(and_others=" ".join(f"AND terms && {hand}" for hand in hands))
    span = {"start": window[0], "end": window[1]}
    with connection.cursor() as cursor:
        cursor.execute(query, {"lookups": json.dumps(lookups), "most": most, **span})
        return list(map(Posting._make, cursor.fetchall()))


def _without_floods(postings: Iterable[Posting], watch: Watch) -> Iterator[Posting]:
    """Best first, with only the first few of one person's posts, or of copies of one."""

    def score(posting: Posting) -> float:
        terms = posting.terms.split()
        return watch.weight_of(terms) / math.sqrt(len(terms) + PADDING)

    copies: Counter[tuple[float, str]] = Counter()
    people: Counter[int] = Counter()
    for minus_score, _, posting in sorted((-score(one), one.external_id, one) for one in postings):
        copies[minus_score, posting.tags] += 1
        people[posting.person] += 1
        is_copy = copies[minus_score, posting.tags] > MOST_COPIES
        if not is_copy and people[posting.person] <= MOST_BY_PERSON:
            yield posting
