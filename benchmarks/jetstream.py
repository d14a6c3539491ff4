"""A Jetstream replay, from the socket to committed rows, with ranking running."""

import time
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path

from benchmarks.figures import Rows
from benchmarks.product import Product
from benchmarks.stream import PEAK_ARTICLES, Corpus, spliced, write_articles
from ingestion.text.hashtags import find_hashtags
from newsrooms.local.standins.bluesky import POST, V2_PATH, BlueskyStandIn, encode

POSTS = 300_000
OUTAGE_SECONDS = 6 * 3600
LAST = "the last post #done"


def measure(corpus: Corpus, folder: Path) -> Rows:
    write_articles(folder / "articles", corpus.articles[:PEAK_ARTICLES], datetime.now(UTC))
    since = time.time() - OUTAGE_SECONDS
    messages = [
        _message(number, since + OUTAGE_SECONDS * number / POSTS, author, text)
        for number, (author, text) in enumerate(islice(spliced(corpus.posts, 0), POSTS))
    ]
    product = Product(folder / "home")
    product.run("import_articles", folder / "articles")
    product.run("rank_articles")
    with BlueskyStandIn() as bluesky:
        product.run("add_source", "bluesky", "--url", bluesky.url)
        with product.up() as client:
            while not bluesky.is_connected:
                time.sleep(0.1)
            start = time.perf_counter()
            for message in messages:
                bluesky.send_raw(message)
            bluesky.post(LAST)
            while LAST not in client.get("admin/ingestion/post/", params={"q": "#done"}).text:
                time.sleep(1)
            seconds = time.perf_counter() - start
            kept = product.inside("count_posts")
    yield f"{POSTS:,} posts, of which {kept} were kept", f"{POSTS / seconds:,.0f} posts/s"


def _message(number: int, at: float, author: str, text: str) -> bytes:
    facets = [{"features": [{"tag": tag}]} for tag in find_hashtags(text)]
    record = {"text": text, "langs": ["en"], "facets": facets}
    commit = {"operation": "create", "collection": POST, "rkey": str(number), "record": record}
    event = {"did": f"did:plc:{author}", "time_us": int(at * 10**6), "kind": "commit"}
    return encode(event | {"commit": commit}, V2_PATH)
