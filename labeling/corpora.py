"""Judged corpora: a folder of articles, posts, and grades for article-hashtag pairs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from ingestion.base.progress import progress_bar
from ingestion.files.jsonlines import Report
from ingestion.models import Article
from labeling.judgments import CorpusError, read_judgments
from linking.archive import loaded_archive
from linking.rankers import Method
from linking.ranking import DescribedTag, describe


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


def _files(folder: Path, name: str) -> list[Path]:
    if paths := sorted(folder.glob(f"{name}.jsonl*")):
        return paths
    raise CorpusError(f"{folder} has no {name}.jsonl or {name}.jsonl.gz.")
