"""Judged corpora: a folder of articles, posts, and grades for article-hashtag pairs."""

import csv
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ingestion.base.progress import progress_bar
from ingestion.files.jsonlines import Report
from ingestion.models import Article
from ingestion.text.hashtags import tag_name
from ingestion.text.urls import is_web_url
from linking.archive import loaded_archive
from linking.rankers import Method
from linking.ranking import DescribedTag, describe

COLUMNS = ("url", "tag", "grade")
GRADES = {"0": 0, "1": 1, "2": 2}  # irrelevant, general, specific


class CorpusError(Exception):
    pass


@dataclass(frozen=True)
class JudgedArticle:
    url: str
    candidates: list[DescribedTag]
    grades: dict[str, int]


def describe_corpus(
    folder: Path, method: Method, report: Callable[[Iterable[Report]], None]
) -> list[JudgedArticle]:
    """The judged articles with their candidates' features, exactly as a ranking computes them."""
    judgments = read_judgments(folder / "judgments.tsv")
    judged = []
    with (
        loaded_archive(_files(folder, "articles"), _files(folder, "posts"), report),
        progress_bar("Features", len(judgments), " articles") as bar,
    ):
        for url, grades in judgments.items():
            article = Article.objects.at_url(url).first()
            if article is None:
                raise CorpusError(f"{url} is judged, but is not among the articles of {folder}.")
            evidence = method.gather(article, article.settles_at)
            judged.append(JudgedArticle(url, describe(evidence, method), grades))
            bar.update()
    return judged


def read_judgments(path: Path) -> dict[str, dict[str, int]]:
    judgments: dict[str, dict[str, int]] = defaultdict(dict)
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = csv.DictReader(file, delimiter="\t")
            rows.fieldnames = [name.strip().lower() for name in rows.fieldnames or []]
            for row in rows:
                url, tag, grade = ((row.get(name) or "").strip() for name in COLUMNS)
                if not any(row.values()):
                    continue
                if not (is_web_url(url) and tag and grade in GRADES):
                    raise CorpusError(
                        f"{path}, line {rows.line_num}: expected tab-separated columns named "
                        "url, tag and grade, with a grade of 0, 1 or 2."
                    )
                judgments[url][tag_name(tag)] = GRADES[grade]
    except (OSError, UnicodeDecodeError, csv.Error) as error:
        raise CorpusError(f"Could not read {path}: {error}") from error
    return judgments


def _files(folder: Path, name: str) -> list[Path]:
    if paths := sorted(folder.glob(f"{name}.jsonl*")):
        return paths
    raise CorpusError(f"{folder} has no {name}.jsonl or {name}.jsonl.gz.")
