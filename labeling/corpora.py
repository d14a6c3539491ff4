"""Judged corpora: a folder of articles, posts, and grades for article-hashtag pairs."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from ingestion.base.progress import progress_bar
from ingestion.files.report import Report
from ingestion.models import Article
from labeling.judgments import CorpusError, read_judgments
from linking.archive import loaded_archive
from linking.evidence import Evidence
from linking.rankers import Method
from linking.ranking import DescribedTag, describe
from linking.subjects import subject_of, window_of

FEW_CANDIDATES = (1, 1, 1, 2, 2, 3, 4, 6, 12)


@dataclass(frozen=True)
class JudgedArticle:
    url: str
    corpus: str
    day: date
    grades: dict[str, int]
    # Its candidates at the two ends of its life, so that scores mean the same all through it.
    settled: list[DescribedTag]
    at_publication: Sequence[DescribedTag] = ()
    # And with few rivals, as in a stream that has just started, where the best tag may be poor.
    thinned: Sequence[list[DescribedTag]] = ()


def describe_corpus(
    folder: Path,
    method: Method[Evidence],
    report: Callable[[Iterable[Report]], None],
    *,
    settled_only: bool = False,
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
            subject, published = subject_of(article), article.published_at
            late = method.gather(subject, window_of(published, article.settles_at))
            one = JudgedArticle(
                url, folder.resolve().name, published.date(), grades, describe(late, method)
            )
            if not settled_only:
                early = method.gather(subject, window_of(published, published))
                thinned = [] if method.is_linear else _thinned(late, url)
                one = replace(
                    one,
                    at_publication=describe(early, method),
                    thinned=[describe(few, method) for few in thinned],
                )
            judged.append(one)
            bar.update()
    return judged


def _thinned(evidence: Evidence, seed: str) -> Iterator[Evidence]:
    chance = random.Random(seed)
    for size in FEW_CANDIDATES:
        if size < len(evidence.candidates):
            yield evidence.with_only(chance.sample(evidence.candidates, size))


def _files(folder: Path, name: str) -> list[Path]:
    if paths := sorted(folder.glob(f"{name}.jsonl*")):
        return paths
    raise CorpusError(f"{folder} has no {name}.jsonl or {name}.jsonl.gz.")
