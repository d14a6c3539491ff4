"""How well labelers agree with one another."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from django.db.models import Exists, OuterRef

from labeling.models import Label, Origin
from labeling.queues import SAME_PAIR

FEWEST_FOR_KAPPA = 20  # shared pairs; with fewer, one grade moves it by 0.1 or more
# Editors and settlers can see scores or others' grades, so theirs are no independent opinion.
INDEPENDENT = [Origin.LABELER, Origin.IMPORT]


@dataclass(frozen=True)
class Agreement:
    first: str
    second: str
    grades: list[tuple[int, int]]  # of each pair that both have graded

    @property
    def on_grade(self) -> float:
        return fmean(one == other for one, other in self.grades)

    @property
    def on_relevance(self) -> float:
        return fmean(bool(one) == bool(other) for one, other in self.grades)

    @property
    def has_enough(self) -> bool:
        return len(self.grades) >= FEWEST_FOR_KAPPA

    @property
    def kappa(self) -> float | None:
        """Cohen's, on relevance. None for too few pairs, or if neither ever varied."""
        one, other = (fmean(map(bool, own)) for own in zip(*self.grades, strict=True))
        by_chance = one * other + (1 - one) * (1 - other)
        if not self.has_enough or by_chance == 1:
            return None
        return (self.on_relevance - by_chance) / (1 - by_chance)


def agreements() -> list[Agreement]:
    """Of every two people who have graded the same pairs, those with most in common first."""
    labels = Label.objects.filter(origin__in=INDEPENDENT)
    shared = labels.filter(Exists(labels.filter(**SAME_PAIR).exclude(who=OuterRef("who"))))
    by_pair: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    for article, hashtag, who, grade in shared.order_by("given_at", "id").values_list(
        "article", "hashtag", "who", "grade"
    ):
        by_pair[article, hashtag][who] = grade
    by_people = defaultdict(list)
    for grades in by_pair.values():
        for first, second in combinations(sorted(grades), 2):
            by_people[first, second].append((grades[first], grades[second]))
    found = (Agreement(*people, grades) for people, grades in sorted(by_people.items()))
    return sorted(found, key=lambda agreement: -len(agreement.grades))
