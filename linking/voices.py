"""Telling posts that say something of their own from those that repeat another."""

from collections import Counter
from collections.abc import Iterable

from linking.evidence import SeenPost

# Two posts that share this much of the shorter one's terms add up to one piece of evidence.
ECHO_OVERLAP = 0.6
FEWEST_SHARED_TERMS = 3
# A copy is stricter: it shares runs of terms. People on one story use the same words by chance.
RUN = 3
COPY_OVERLAP = 0.7
FEWEST_SHARED_RUNS = 3

Runs = set[tuple[str, ...]]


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


def independent(posts: Iterable[SeenPost], most: int) -> list[SeenPost]:
    """The first `most` posts that are by different people, and are not copies of one another."""
    kept: list[tuple[SeenPost, Runs]] = []
    for post in posts:
        if all(post.person != other.person for other, _ in kept):
            runs = _runs(post)
            if not any(_is_copy(runs, others) for _, others in kept):
                kept.append((post, runs))
                if len(kept) == most:
                    break
    return [post for post, _ in kept]


def _runs(post: SeenPost) -> Runs:
    wording = [term for term in post.terms if not term.isdigit()]
    return {tuple(wording[start : start + RUN]) for start in range(max(len(wording) - RUN + 1, 1))}


def _is_copy(first: Runs, second: Runs) -> bool:
    """Pasting keeps the order of the words, whatever is added or cut at the ends."""
    shared = len(first & second)
    if shared < FEWEST_SHARED_RUNS:
        return first == second
    return shared >= COPY_OVERLAP * min(len(first), len(second))
