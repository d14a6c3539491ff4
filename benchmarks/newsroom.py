"""A newsroom's day replayed, its articles shared between workers, and weeks of its days."""

import json
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.figures import Rows
from benchmarks.product import Product
from benchmarks.stream import (
    PEAK_ARTICLES,
    PEAK_POSTS,
    Corpus,
    write_articles,
    write_days,
)

WORKERS_ARTICLES = 100


def replay(corpus: Corpus, folder: Path) -> Rows:
    articles, posts = write_days(corpus, folder, PEAK_POSTS, days=1)
    files = ["--articles", articles, "--posts", posts, "--out", folder / "run.jsonl"]
    seconds = Product(folder / "home").seconds_for("replay", *files)
    yield f"{PEAK_ARTICLES} articles, {PEAK_POSTS:,} posts", f"{seconds:.0f} s"


def workers(corpus: Corpus, folder: Path) -> Rows:
    articles, posts = write_days(corpus, folder, PEAK_POSTS // 20, days=1)
    write_articles(articles, corpus.articles[:WORKERS_ARTICLES], datetime.now(UTC))
    for count in (1, 2):
        product = Product(folder / f"home{count}")
        product.run("import_posts", posts)
        product.inside("take_posts_as_measured")
        with product.up(f"--workers={count}"):
            product.run("import_articles", articles)
            start = time.perf_counter()
            product.inside("wait_for_rankings")
            seconds = time.perf_counter() - start
        yield f"{WORKERS_ARTICLES} articles ranked by {count}", f"{seconds:.0f} s"


def weeks(corpus: Corpus, folder: Path) -> Rows:
    days = Product(folder / "home").inside("simulate_days", corpus.folder.resolve())
    for day, memory, disk in json.loads(days):
        yield f"day {day}", f"{memory} MB of memory, {disk} MB of posts"
