"""Each ranker on the judged corpora, with articles, days or a whole corpus held out."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import pairwise
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import Any

import django
from django.core.management.base import OutputWrapper

from benchmarks.thickening import thickened_corpora
from ingestion.files.report import Report
from ingestion.files.reporting import print_reports
from labeling.corpora import JudgedArticle, describe_corpus
from labeling.fitting import held_out
from linking.rankers import METHODS, Ranker
from linking.ranking import RankedTag, score
from linking.runs import as_json, run_tags

# Each with a corpus from other years, whose posts are mixed into it.
JUDGED = {"congress-2020-10": "public-2013", "public-2011": "congress-2020-11"}
FIGURES = ("p_at_1", "found", "ndcg_at_3", "specific_first", "unjudged_top1")
SCORE_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)

type Scorer = Callable[[dict[str, Any], dict[str, Any]], dict[str, float]]
type Result = list[tuple[JudgedArticle, list[RankedTag]]]


def report(corpora: Path, scorer: Scorer, thick_folder: Path | None) -> None:
    for name in METHODS:
        print(f"\n{f'The {name} ranker':54}" + "".join(f"{figure:>16}" for figure in FIGURES))
        articles = described([corpora / corpus for corpus in JUDGED], name)
        rankers = {article.url: ranker for article, ranker in held_out(articles, METHODS[name])}
        for label, result in _results(articles, rankers, name):
            _print_figures(label, result, scorer)
        if name == "meaning":
            if thick_folder:
                for label, folders in thickened_corpora(corpora, JUDGED, thick_folder):
                    _print_figures(
                        label,
                        _ranked(described(folders, name, settled_only=True), rankers),
                        scorer,
                    )
            print("\nCalibration")
            _print_calibration(_ranked(articles, rankers))
            print("\nCalibration with a few candidates drawn at random, and no others")
            _print_calibration(
                [(a, score(few, rankers[a.url])) for a in articles for few in a.thinned]
            )


def _results(
    articles: list[JudgedArticle], rankers: dict[str, Ranker], name: str
) -> Iterator[tuple[str, Result]]:
    yield "articles held out", _ranked(articles, rankers)
    yield from _by_corpus("  of which", _ranked(articles, rankers))
    yield "  at publication", [(a, score(a.at_publication, rankers[a.url])) for a in articles]
    by_day = held_out(articles, METHODS[name], lambda article: article.day)
    yield "days held out", [(a, score(a.settled, ranker)) for a, ranker in by_day]
    by_corpus = held_out(articles, METHODS[name], lambda article: article.corpus)
    result = [(a, score(a.settled, ranker)) for a, ranker in by_corpus]
    yield from _by_corpus("fitted on the other corpus only:", result)


def described(
    folders: Sequence[Path], ranker: str, *, settled_only: bool = False
) -> list[JudgedArticle]:
    with ProcessPoolExecutor(2, get_context("spawn"), initializer=django.setup) as pool:
        each = [
            pool.submit(describe_corpus, path, METHODS[ranker], _read, settled_only=settled_only)
            for path in folders
        ]
        return [article for future in each for article in future.result()]


def _read(reports: Iterable[Report]) -> None:
    print_reports(reports, OutputWrapper(sys.stderr), OutputWrapper(sys.stderr))


def _ranked(articles: Iterable[JudgedArticle], rankers: dict[str, Ranker]) -> Result:
    return [(article, score(article.settled, rankers[article.url])) for article in articles]


def _by_corpus(label: str, result: Result) -> Iterator[tuple[str, Result]]:
    corpora: dict[str, Result] = defaultdict(list)
    for article, tags in result:
        corpora[article.corpus].append((article, tags))
    return ((f"{label} {corpus}", corpora[corpus]) for corpus in sorted(corpora))


def _print_figures(label: str, result: Result, scorer: Scorer) -> None:
    judgments = {article.url: article.grades for article, _ in result}
    figures = scorer(judgments, {article.url: as_json(run_tags(tags)) for article, tags in result})
    print(f"  {label:52}" + "".join(f"{figures[name]:16.3f}" for name in FIGURES), flush=True)


def _print_calibration(result: Result) -> None:
    graded = [(tag, article.grades.get(tag.tag, 0)) for article, tags in result for tag in tags]
    for low, high in pairwise(SCORE_BANDS):
        band = [(tag.score, grade > 0) for tag, grade in graded if low < tag.score <= high]
        scores, relevant = zip(*band, strict=True)
        print(
            f"  scores from {low} to {high}: {len(band):,} pairs, "
            f"mean {fmean(scores):.2f}, share relevant {fmean(relevant):.2f}"
        )
    marks = [tag.specific == (grade == 2) for tag, grade in graded if tag.recommended and grade]
    print(f"  of {len(marks)} relevant recommended tags, {fmean(marks):.2f} are marked as judged")
