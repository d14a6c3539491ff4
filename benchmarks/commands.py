"""The commands that staff run now and then, on a small newsroom and on ten times as much."""

from datetime import UTC, datetime
from pathlib import Path

from benchmarks.figures import Rows
from benchmarks.product import Product
from benchmarks.stream import Corpus, write_articles, write_posts

SIZES = (30, 300)  # articles
POSTS_AN_ARTICLE = 200


def measure(corpus: Corpus, folder: Path) -> Rows:
    articles, posts, labels = (folder / name for name in ("a.jsonl", "p.jsonl", "labels.csv"))
    for size in SIZES:
        product, now = Product(folder / f"home{size}"), datetime.now(UTC)
        write_articles(articles, corpus.articles[:size], now)
        write_posts(posts, corpus.posts, size * POSTS_AN_ARTICLE, now)
        product.run("import_posts", posts)
        yield from _timed(product, size, "import_articles", articles)
        yield from _timed(product, size, "rank_articles")
        yield f"{size} articles: labels", product.inside("write_labels", labels)
        yield from _timed(product, size, "import_labels", labels)
        for command in ("export_labels", "train", "evaluate"):
            yield from _timed(product, size, command)
        yield from _timed(product, size, "replay_alerts", "--articles", articles, "--posts", posts)


def _timed(product: Product, size: int, command: str, *arguments: object) -> Rows:
    yield f"{size} articles: {command}", f"{product.seconds_for(command, *arguments):.1f} s"
