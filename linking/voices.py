"""Telling posts that say something of their own from those that repeat another."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Set

from linking.evidence import SeenPost

# Two posts that share this much of the shorter one's terms add up to one piece of evidence.
ECHO_OVERLAP = 0.6
# A copy is stricter: it shares runs of terms. People on one story use the same words by chance.
RUN = 3
COPY_OVERLAP = 0.7
FEWEST_SHARED = 3  # terms or runs; with fewer, only the very same wording counts

type Wording = Set[Hashable]


def without_echoes(posts: Iterable[SeenPost], most: int, *, per_person: int = 3) -> list[SeenPost]:
    """The first `most` posts that are not close in wording to an earlier one."""
    return _first_unlike(posts, most, per_person, _terms, ECHO_OVERLAP)


def independent(posts: Iterable[SeenPost], most: int) -> list[SeenPost]:
    """The first `most` posts that are by different people, and are not copies of one another."""
    return _first_unlike(posts, most, 1, _runs, COPY_OVERLAP)


def _first_unlike(
    posts: Iterable[SeenPost],
    most: int,
    per_person: int,
    wording_of: Callable[[SeenPost], Wording],
    overlap: float,
) -> list[SeenPost]:
    kept: list[SeenPost] = []
    wordings: list[Wording] = []
    people: Counter[int] = Counter()
    for post in posts:
        if people[post.person] >= per_person:
            continue
        wording = wording_of(post)
        if not any(_are_alike(wording, earlier, overlap) for earlier in wordings):
            kept.append(post)
            wordings.append(wording)
            people[post.person] += 1
            if len(kept) == most:
                break
    return kept


def _are_alike(first: Wording, second: Wording, overlap: float) -> bool:
    shared = len(first & second)
    if shared < FEWEST_SHARED:
        return first == second
    return shared >= overlap * min(len(first), len(second))


def _terms(post: SeenPost) -> Wording:
    return set(post.terms)


def _runs(post: SeenPost) -> Wording:
    """Pasting keeps the order of the words, whatever is added or cut at the ends."""
    wording = [term for term in post.terms if not term.isdigit()]
    if wording and not post.text:  # X's text has gone, and the order with it
        return set(wording)
    return {tuple(wording[start : start + RUN]) for start in range(max(len(wording) - RUN + 1, 1))}
