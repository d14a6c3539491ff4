"""What came of importing one file."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

MOST_PROBLEMS_LISTED = 20


@dataclass
class Report:
    path: Path
    noun: str
    read: int = 0
    new: int = 0
    updated: int = 0
    removed: int = 0
    reposts: int = 0  # of those read; they are kept only if their original is stored
    notices: int = 0  # of deletions, edits and changes to accounts
    left_out: int = 0  # records that were understood, but held nothing to keep
    bad_records: int = 0
    problems: list[str] = field(default_factory=list)
    # What is doubtful about records that were kept, and how many each doubt concerns.
    warnings: Counter[str] = field(default_factory=Counter)
    # Why reading stopped before the end of the file, if it did.
    cut_short: str = ""

    @property
    def has_usable(self) -> bool:
        return bool(self.read or self.notices)

    def add_problem(self, place: str, problem: str) -> None:
        self.bad_records += 1
        if len(self.problems) < MOST_PROBLEMS_LISTED:
            self.problems.append(f"{place}: {problem}")
