"""A corpus in stories: by the product's own steps on a stepping clock, and by plain tf.idf."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import OutputWrapper
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

from ingestion.base.progress import progress_bar
from ingestion.base.sweeps import exhaust
from ingestion.files.reporting import print_reports
from ingestion.models import Article
from ingestion.text.plain import one_line
from ingestion.text.terms import terms
from linking.archive import loaded_archive
from linking.rankers import shipped_ranker
from linking.scoring import rank_due_articles
from linking.stories.grouping import group_due_articles

STEP = timedelta(minutes=15)
# Looser than any cosine at which the baseline reached 90% in tuning. Its clusters are nested, so
# a stricter one can only find fewer pairs.
BASELINE_COSINE = 0.35


def group_corpus(folder: Path) -> dict[str, Any]:
    report = partial(print_reports, out=OutputWrapper(sys.stderr), err=OutputWrapper(sys.stderr))
    with loaded_archive([folder / "articles.jsonl.gz"], [folder / "posts.jsonl.gz"], report):
        seconds = _play()
        articles = list(Article.objects.exclude(membership=None).select_related("membership"))
    texts = [one_line(f"{article.headline} | {article.sub_headline}") for article in articles]
    return {
        "milliseconds": 1000 * seconds / len(articles),
        "texts": {
            article.url: f"[{article.published_at:%d %b}] {text}"
            for article, text in zip(articles, texts, strict=True)
        },
        "methods": {
            "stories": _stories(articles, (article.membership.story_id for article in articles)),
            "tf.idf": _stories(articles, _tfidf_clusters(texts)),
        },
    }


def _play() -> float:
    """Each article is grouped, ranked once, and grouped again. Returns the seconds of grouping."""
    ranker, seconds = shipped_ranker("meaning"), 0.0
    waiting = Article.objects.filter(ranking=None, rank_at__isnull=False).order_by("published_at")
    with progress_bar("Stories", waiting.count(), " articles") as bar:
        now = None
        for published_at in list(waiting.values_list("published_at", flat=True)):
            if now and published_at <= now:
                continue
            now = published_at + STEP
            arrived = Article.objects.filter(published_at__range=(published_at, now))
            bar.update(arrived.update(rank_at=now))
            seconds += _seconds_grouping(now)
            exhaust(partial(rank_due_articles, ranker=ranker), now)
            arrived.update(rank_at=None)
            seconds += _seconds_grouping(now)
    return seconds


def _seconds_grouping(now: datetime) -> float:
    start = time.perf_counter()
    exhaust(group_due_articles, now)
    return time.perf_counter() - start


def _tfidf_clusters(texts: Sequence[str]) -> list[int]:
    """Average linkage over the whole corpus at once, which lets it see the future."""
    vectors = TfidfVectorizer(analyzer=terms, sublinear_tf=True).fit_transform(texts)
    clustering = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=1 - BASELINE_COSINE
    )
    return list(clustering.fit_predict(cosine_distances(vectors)))


def _stories(articles: Sequence[Article], labels: Iterable[int]) -> list[list[str]]:
    urls = defaultdict(list)
    for article, label in zip(articles, labels, strict=True):
        urls[label].append(article.url)
    return [story for story in urls.values() if len(story) > 1]
