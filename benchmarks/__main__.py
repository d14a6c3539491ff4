"""Time the commands, the admin and the API on a thin day and on the paper's busiest.

python -m benchmarks CORPUS_FOLDER
"""

import argparse
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import httpx

from benchmarks.product import Product
from benchmarks.stream import read_corpus, write_articles, write_posts
from newsrooms.local.standins.site import NewsSite, SiteArticle

PEAK_ARTICLES = 213
PEAK_POSTS = 1_389_265
NEW_ARTICLES = DRAFTS = 20
REQUESTS = 20

Rows = Iterator[tuple[str, str]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds articles.jsonl.gz and posts.jsonl.gz")
    parser.add_argument("--posts", type=int, nargs="+", default=[PEAK_POSTS // 10, PEAK_POSTS])
    options = parser.parse_args()
    articles = read_corpus(options.corpus / "articles.jsonl.gz")
    chosen = random.Random(0).sample(articles, PEAK_ARTICLES + NEW_ARTICLES + DRAFTS)
    real_posts = read_corpus(options.corpus / "posts.jsonl.gz")

    for count in options.posts:
        print(f"\n{PEAK_ARTICLES} articles, {count:,} posts", flush=True)
        with tempfile.TemporaryDirectory() as name:
            folder, now = Path(name), datetime.now(UTC)
            write_articles(folder / "articles.jsonl", chosen[:PEAK_ARTICLES], now)
            write_posts(folder / "posts.jsonl", real_posts, count, now)
            for label, figure in measure(folder, count, chosen[PEAK_ARTICLES:]):
                print(f"  {label:60}{figure}", flush=True)


def measure(folder: Path, count: int, new_articles: list[dict[str, Any]]) -> Rows:
    product = Product(folder / "home")
    articles, posts = folder / "articles.jsonl", folder / "posts.jsonl"
    product.run("migrate")
    yield "a command that does next to nothing", f"{product.seconds_for('create_token', 'x'):.1f} s"
    replay = ["--articles", articles, "--posts", posts, "--out", folder / "run.jsonl"]
    yield "replay", f"{product.seconds_for('replay', *replay):.1f} s"
    yield "import_articles", f"{product.seconds_for('import_articles', articles):.1f} s"
    seconds = product.seconds_for("import_posts", posts)
    yield "import_posts", f"{seconds:.1f} s, {count / seconds:,.0f} posts/s"
    yield "rank_articles", f"{product.seconds_for('rank_articles'):.1f} s"
    with product.up() as client:
        yield (
            "new article stored to ranked",
            _spread(list(_latencies(product, client, new_articles[:NEW_ARTICLES]))),
        )
        yield from _drafts(client, new_articles[NEW_ARTICLES:])
        yield from _pages(client)


def _latencies(
    product: Product, client: httpx.Client, articles: list[dict[str, Any]]
) -> Iterator[float]:
    """From an article's showing in the API to its first ranking's showing in the admin."""
    with NewsSite() as site:
        product.run("add_feed", site.feed_url)
        for number, article in enumerate(articles):
            now = datetime.now(UTC)
            site.articles = [
                SiteArticle(str(number), article["title"], article["summary"], "", now)
            ]
            form = {"action": "poll_now", "_selected_action": 1}
            csrf = {"X-CSRFToken": client.cookies["csrftoken"]}
            client.post("admin/ingestion/feed/", data=form, headers=csrf)
            query = {"url": f"{site.url}/{number}"}
            while not (found := client.get("api/v1/articles/", params=query).json()["results"]):
                time.sleep(0.02)
            start = time.perf_counter()
            listing = f"admin/ingestion/article/?id={found[0]['id']}"
            while "Not ranked yet" in client.get(listing).raise_for_status().text:
                time.sleep(0.1)
            yield time.perf_counter() - start


def _drafts(client: httpx.Client, articles: list[dict[str, Any]]) -> Rows:
    def seconds_for(title: str, summary: str) -> float:
        reply = client.post("api/v1/suggest/", json={"title": title, "summary": summary})
        return reply.raise_for_status().elapsed.total_seconds()

    yield "api/v1/suggest/, the first call", f"{seconds_for('Ferry strike ends', ''):.1f} s"
    for label in ("a new draft", "the same draft again"):
        seconds = [seconds_for(article["title"], article["summary"]) for article in articles]
        yield f"api/v1/suggest/, {label}", _spread(seconds)


def _pages(client: httpx.Client) -> Rows:
    story = max(client.get("api/v1/clusters/").json()["results"], key=lambda one: one["size"])
    tag, article = story["tag"], story["articles"][0]["id"]
    for path in [
        "api/v1/articles/",
        f"api/v1/articles/{article}/hashtags/",
        "api/v1/hashtags/",
        f"api/v1/hashtags/{tag}/articles/",
        "api/v1/clusters/",
        "admin/",
        "admin/ingestion/article/",
        f"admin/ingestion/article/{article}/change/",
        "admin/ingestion/hashtag/",
        "admin/ingestion/post/",
        f"admin/ingestion/post/?q=%23{tag}",
        "admin/ingestion/post/?q=word999999",
        "admin/linking/pair/",
    ]:
        replies = [client.get(path).raise_for_status() for _ in range(REQUESTS)]
        yield path, _spread([reply.elapsed.total_seconds() for reply in replies])


def _spread(seconds: list[float]) -> str:
    p95 = statistics.quantiles(seconds, n=20, method="inclusive")[-1]
    return f"median {statistics.median(seconds) * 1000:,.0f} ms, p95 {p95 * 1000:,.0f} ms"


if __name__ == "__main__":
    main()
