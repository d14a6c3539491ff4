"""Reading judgments: a tab-separated table of article, tag and grade."""

import csv
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ingestion.text.hashtags import tag_name
from ingestion.text.urls import is_web_url

COLUMNS = ("url", "tag", "grade")
GRADES = (0, 1, 2)  # irrelevant, general, specific


class CorpusError(Exception):
    pass


def read_judgments(path: Path) -> dict[str, dict[str, int]]:
    """Grades by address and then by tag."""
    judgments: dict[str, dict[str, int]] = defaultdict(dict)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t", restval="")
            rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
            if not set(COLUMNS) <= set(rows.fieldnames):
                raise CorpusError(f"{path} must start with url, tag and grade, separated by tabs.")
            for row in rows:
                url, tag, grade = (row[name].strip() for name in COLUMNS)
                if url or tag or grade:
                    place = f"{path}, line {rows.line_num}"
                    judgments[url][tag_name(tag)] = _checked_grade(place, url, tag, grade)
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise CorpusError(f"Could not read {path}: {error}") from error
    if not judgments:
        raise CorpusError(f"{path} has no judgments.")
    return judgments


def _checked_grade(place: str, url: str, tag: str, grade: str) -> int:
    if not is_web_url(url):
        raise CorpusError(f"{place}: {url!r} is not an article's address.")
    if not tag_name(tag):
        raise CorpusError(f"{place}: {tag!r} is not a hashtag.")
    with suppress(ValueError):
        return GRADES.index(float(grade))  # spreadsheets write 2.0
    raise CorpusError(f"{place}: the grade must be 0, 1 or 2, not {grade!r}.")
