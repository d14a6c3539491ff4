"""A corpus's judgments: a file of labels that must be faultless, and is stored nowhere."""

from collections import defaultdict
from datetime import UTC
from pathlib import Path

from ingestion.files.options import DEFAULT_OPTIONS
from ingestion.files.report import Report
from labeling.files.reading import read_labels


class CorpusError(Exception):
    pass


def read_judgments(path: Path) -> dict[str, dict[str, int]]:
    """Grades by address and then by tag."""
    report = Report(path, "judgment")
    judgments: dict[str, dict[str, int]] = defaultdict(dict)
    for label in read_labels(report, DEFAULT_OPTIONS, UTC, lambda label: label):
        judgments[label.url][label.tag] = label.grade
    if report.problems:
        raise CorpusError(f"{path}, {report.problems[0]}.")
    if report.cut_short or not judgments:
        raise CorpusError(f"Could not read {path}: {report.cut_short or 'it has no judgments'}.")
    return judgments
