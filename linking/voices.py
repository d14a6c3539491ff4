"""Telling posts that say something of their own from those that repeat another."""

from collections import Counter
from collections.abc import Iterable, Sequence

from linking.evidence import SeenPost

# Two posts that share this much of the shorter one's terms add up to one piece of evidence.
ECHO_OVERLAP = 0.6
FEWEST_SHARED_TERMS = 3
MOST_CHANGES_IN_A_COPY = 2


def without_echoes(posts: Iterable[SeenPost], most: int, *, per_person: int = 3) -> list[SeenPost]:
    """The first `most` posts that are not close in wording to an earlier one."""
    kept: list[SeenPost] = []
    wordings: list[set[str]] = []
    people: Counter[int] = Counter()
    for post in posts:
        wording = set(post.terms)
        if people[post.person] < per_person and not any(_echoes(wording, w) for w in wordings):
            kept.append(post)
            wordings.append(wording)
            people[post.person] += 1
            if len(kept) == most:
                break
    return kept


def _echoes(first: set[str], second: set[str]) -> bool:
    shared = len(first & second)
    if shared < FEWEST_SHARED_TERMS:
        return first == second
    return shared >= ECHO_OVERLAP * min(len(first), len(second))


def varied(posts: Sequence[SeenPost], most: int) -> list[SeenPost]:
    """The first posts, by different people and in different words as far as there are such."""
    chosen: list[SeenPost] = []
    for post in posts:
        if not any(post.person == other.person or is_copy(post, other) for other in chosen):
            chosen.append(post)
            if len(chosen) == most:
                break
    return list({post.id: post for post in [*chosen, *posts[:most]]}.values())[:most]


def is_copy(first: SeenPost, second: SeenPost) -> bool:
    """Whether one is the other reposted or pasted: cut short, numbered, or with a word changed."""
    shorter, longer = sorted((_wording(first), _wording(second)), key=len)
    if len(shorter) <= FEWEST_SHARED_TERMS:
        return shorter == longer
    cut_short = shorter[:-1] == longer[: len(shorter) - 1]
    return cut_short or len(set(shorter) ^ set(longer)) <= MOST_CHANGES_IN_A_COPY


def _wording(post: SeenPost) -> list[str]:
    return [term for term in post.terms if not term.isdigit()]
