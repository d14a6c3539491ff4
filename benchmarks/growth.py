"""Two of the paper's busiest days beside two with a tenth of the posts: stored, ranked and live."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from statistics import fmean
from typing import Any

import httpx

from benchmarks.figures import Rows, spread
from benchmarks.pages import time_pages
from benchmarks.product import Product
from benchmarks.stream import (
    PEAK_ARTICLES,
    PEAK_POSTS,
    STORED_DAYS,
    Corpus,
    spliced,
    write_articles,
    write_days,
)
from newsrooms.local.standins.bluesky import BlueskyStandIn

TRIES = 20
WEEK_ARTICLES = 50
DAY_SECONDS = 24 * 3600

type Articles = Sequence[dict[str, Any]]


def measure(corpus: Corpus, folder: Path) -> Rows:
    thin, peak = Product(folder / "thin"), Product(folder / "peak")
    sizes = {thin: PEAK_POSTS // 10, peak: PEAK_POSTS}
    for product, daily_posts in sizes.items():
        yield from _named(product, _store(corpus, folder, product, daily_posts))
    yield "ranking an article", _in_turns(thin, peak, PEAK_ARTICLES)
    for product, daily_posts in sizes.items():
        yield from _named(product, _live(corpus, folder, product, daily_posts))
    peak.inside("fill_week")
    for product in sizes:
        product.inside("leave_due", WEEK_ARTICLES)
    yield "ranking an article, with a week of peak days", _in_turns(thin, peak, WEEK_ARTICLES)
    for product in sizes:
        yield from _named(product, _upkeep(product, folder / f"{product.home.name}.zip"))


def _named(product: Product, rows: Rows) -> Rows:
    return ((f"{product.home.name}: {label}", figure) for label, figure in rows)


def _store(corpus: Corpus, folder: Path, product: Product, daily_posts: int) -> Rows:
    count = STORED_DAYS * daily_posts
    articles, posts = write_days(corpus, folder, daily_posts, STORED_DAYS)
    product.run("migrate")
    yield "import_articles", f"{product.seconds_for('import_articles', articles):.1f} s"
    seconds, bare = product.seconds_for("import_posts", posts), product.inside("bare_copy", posts)
    yield f"import_posts, {count:,}", f"{count / seconds:,.0f} posts/s"
    yield "  against bare decoding and COPY", f"{seconds / float(bare):.1f} times as long"
    product.inside("embed_posts")


def _in_turns(thin: Product, peak: Product, articles: int) -> str:
    """An article on each in turn, since a machine's pace changes from minute to minute."""
    with thin.ranking() as on_thin, peak.ranking() as on_peak:
        turns = [(on_thin(), on_peak()) for _ in range(articles)]
    less, more = map(fmean, zip(*turns[1:], strict=True))  # the first loads the models
    return f"thin {less * 1000:.0f} ms, peak {more * 1000:.0f} ms: {more / less:.2f} times"


def _live(corpus: Corpus, folder: Path, product: Product, daily_posts: int) -> Rows:
    yield "share of the exact nearest posts that is found", product.inside("recall")
    product.inside("take_posts_as_measured")
    product.inside("fill_archive")

    articles = folder / "articles.jsonl"
    spare = corpus.articles[PEAK_ARTICLES:]
    first, drafts, second = (spare[n * TRIES : (n + 1) * TRIES] for n in range(3))
    with _streaming(corpus, product, daily_posts), product.up() as client:
        next(_latencies(client, corpus.articles[-1:]))  # until the models are loaded
        yield "new article, stored to tags visible", spread(_latencies(client, first))
        yield from _drafts(client, drafts)
        yield from time_pages(client)
        for command in ("doctor", "export_feeds"):
            yield command, f"{product.seconds_for(command):.1f} s"
        write_articles(articles, spare[3 * TRIES :], datetime.now(UTC))
        product.run("import_articles", articles)
        product.inside("wait_for_keywords")
        label = f"new article, with {len(corpus.articles) - 2 * TRIES:,} live and a backlog"
        yield label, spread(_latencies(client, second))
        for name, megabytes in product.memory().items():
            yield f"memory: {name}", f"{megabytes:,} MB"


def _upkeep(product: Product, backup: Path) -> Rows:
    yield "the weekly rebuild of indexes", f"{float(product.inside('time_rebuild')):.0f} s"
    seconds = product.seconds_for("backup", "--without-posts", backup)
    yield "backup --without-posts", f"{seconds:.0f} s, {backup.stat().st_size / 1e6:.0f} MB"
    restored = Product(product.home.with_suffix(".restored"))
    yield "restore", f"{restored.seconds_for('restore', backup):.0f} s"


@contextmanager
def _streaming(corpus: Corpus, product: Product, daily_posts: int) -> Iterator[None]:
    def chatter() -> None:
        for author, text in spliced(corpus.posts, 1):
            if bluesky.closing.wait(DAY_SECONDS / daily_posts):
                return
            bluesky.post(text, author)

    with BlueskyStandIn() as bluesky:
        product.run("add_source", "bluesky", "--url", bluesky.url)
        threading.Thread(target=chatter, daemon=True).start()
        yield


def _latencies(client: httpx.Client, articles: Articles) -> Iterator[float]:
    """Pushed through the API, with a body so that no page is fetched."""
    for article in articles:
        text = {name: article[name] for name in ("url", "title", "summary")}
        pushed = client.post("api/v1/articles/", json=text | {"body": article["title"]})
        start, tags = time.perf_counter(), f"api/v1/articles/{pushed.json()['id']}/hashtags/"
        while not client.get(tags, params={"recommended": "true"}).json()["as_of"]:
            time.sleep(0.1)
        yield time.perf_counter() - start
        time.sleep(0.5)


def _drafts(client: httpx.Client, articles: Articles) -> Rows:
    def seconds_for(title: str, summary: str) -> float:
        reply = client.post("api/v1/suggest/", json={"title": title, "summary": summary})
        return reply.raise_for_status().elapsed.total_seconds()

    yield "api/v1/suggest/, the first call", f"{seconds_for('Ferry strike ends', ''):.1f} s"
    yield "api/v1/suggest/", spread(seconds_for(one["title"], one["summary"]) for one in articles)
