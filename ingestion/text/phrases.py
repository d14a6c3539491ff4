"""Phrases: the word combinations that a post must contain, and which of them get streamed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, zip_longest

from ingestion.text.terms import terms


@lru_cache(maxsize=100_000)
def phrase_terms(phrase: str) -> frozenset[str]:
    """A post matches a phrase when it has all of these terms, in any order."""
    return frozenset(terms(phrase))


class PhraseMatcher:
    """Finds a post's phrases in a time that does not grow with how many there are."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self.by_two_terms: dict[str, dict[str, set[str]]] = {}
        for phrase in phrases:
            if needed := sorted(phrase_terms(phrase)):
                seconds = self.by_two_terms.setdefault(needed[0], {})
                seconds.setdefault(needed[-1], set()).add(phrase)

    def matches(self, post_terms: Iterable[str]) -> Iterator[str]:
        present = set(post_terms)
        for first in self.by_two_terms.keys() & present:
            seconds = self.by_two_terms[first]
            for second in seconds.keys() & present:
                yield from (one for one in seconds[second] if phrase_terms(one) <= present)


def make_phrases(keywords: Iterable[str]) -> list[str]:
    """Multi-word keywords whole, then every pair of single words. Best first, like the keywords."""
    whole: list[str] = []
    single: list[str] = []
    for keyword in keywords:
        (whole if len(phrase_terms(keyword)) > 1 else single).append(keyword)
    pairs = sorted(combinations(range(len(single)), 2), key=sum)
    distinct: dict[frozenset[str], str] = {}
    for phrase in [*whole, *(f"{single[first]} {single[second]}" for first, second in pairs)]:
        distinct.setdefault(phrase_terms(phrase), phrase)
    return [phrase for needed, phrase in distinct.items() if len(needed) > 1]


def choose_phrases[Owner](wanted: Mapping[Owner, Sequence[str]], budget: int) -> dict[str, Owner]:
    """Deal the budget out in rounds, so that everyone has a best phrase before anyone has two.

    Owners are served in the mapping's order. A phrase that several want is paid for once.
    """
    chosen: dict[frozenset[str], tuple[str, Owner]] = {}
    for turn in zip_longest(*wanted.values()):
        for owner, phrase in zip(wanted, turn, strict=True):
            if phrase is not None and len(chosen) < budget:
                chosen.setdefault(phrase_terms(phrase), (phrase, owner))
        if len(chosen) == budget:
            break
    return dict(chosen.values())
