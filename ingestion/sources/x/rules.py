"""Packing phrases into X's rules and queries, and changing the rules by difference."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

from ingestion.sources.base import Phrases
from ingestion.text.terms import terms

LONGEST_RULE = 1024
LONGEST_QUERY = 512
ALL = 100  # percent

PACKED = re.compile(r"\(\((?P<clauses>.+)\)\) lang:en(?: sample:(?P<percent>\d+))?")
BETWEEN_CLAUSES = ") OR ("


def clause_for(phrase: str) -> str:
    """All of the words, in any order. Quotes keep a headline's words from being operators."""
    words = re.sub(r'["\\()]', " ", phrase).split()
    return " ".join(f'"{word}"' for word in words if terms(word))


def clauses_for(phrases: Phrases) -> dict[str, int]:
    return {clause: percent for one, percent in phrases.items() if (clause := clause_for(one))}


@dataclass(frozen=True)
class Rule:
    clauses: tuple[str, ...]
    percent: int = ALL

    def __str__(self) -> str:
        sample = "" if self.percent == ALL else f" sample:{self.percent}"
        return f"(({BETWEEN_CLAUSES.join(self.clauses)})) lang:en{sample}"

    @classmethod
    def parse(cls, value: str) -> Self:
        """One that is not in our form has no clauses."""
        if not (parts := PACKED.fullmatch(value)):
            return cls(())
        return cls(tuple(parts["clauses"].split(BETWEEN_CLAUSES)), int(parts["percent"] or ALL))


def pack(clauses: Mapping[str, int], longest: int) -> list[Rule]:
    """Few rules, in the clauses' order. A clause that is too long by itself is left out."""
    full: list[Rule] = []
    filling: dict[int, Rule] = {}
    for clause, percent in clauses.items():
        if len(str(alone := Rule((clause,), percent))) > longest:
            continue
        last = filling.get(percent, Rule((), percent))
        if len(str(longer := Rule((*last.clauses, clause), percent))) <= longest:
            filling[percent] = longer
        else:
            full.append(last)
            filling[percent] = alone
    return [*full, *filling.values()]


def rules_for(
    wanted: Mapping[str, int], present: Iterable[Rule], suspects: Iterable[str] = ()
) -> list[Rule]:
    """The rules to have. Those present stay if all their clauses are still wanted.

    A suspect, one of a rule that X refused, gets a rule of its own so that the culprit shows.
    """
    left, kept = dict(wanted), []
    for rule in present:
        if rule.clauses and all(left.get(clause) == rule.percent for clause in rule.clauses):
            kept.append(rule)
            for clause in set(rule.clauses):
                del left[clause]
    alone = [Rule((clause,), left.pop(clause)) for clause in suspects if clause in left]
    return [*kept, *alone, *pack(left, LONGEST_RULE)]
