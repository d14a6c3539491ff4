"""Time a Jetstream replay, from the socket to committed rows, with ranking running.

python -m benchmarks.jetstream CORPUS_FOLDER
"""

import argparse
import json
import random
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.product import Product
from benchmarks.stream import read_corpus, write_articles, write_posts
from ingestion.text.hashtags import find_hashtags
from newsrooms.local.standins.bluesky import POST, V2_PATH, BlueskyStandIn, encode

ARTICLES = 213
LAST = "the last post #done"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds articles.jsonl.gz and posts.jsonl.gz")
    parser.add_argument("--posts", type=int, default=300_000)
    options = parser.parse_args()
    articles = random.Random(0).sample(read_corpus(options.corpus / "articles.jsonl.gz"), ARTICLES)
    with tempfile.TemporaryDirectory() as name, BlueskyStandIn() as bluesky:
        folder, now = Path(name), datetime.now(UTC)
        write_articles(folder / "articles", articles, now)
        write_posts(
            folder / "posts", read_corpus(options.corpus / "posts.jsonl.gz"), options.posts, now
        )
        with (folder / "posts").open() as lines:
            messages = [_message(json.loads(line)) for line in lines]
        product = Product(folder / "home")
        product.run("import_articles", folder / "articles")
        product.run("rank_articles")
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
            count = "from ingestion.models import Post; print(Post.objects.count())"
            kept = int(product.run("shell", "--verbosity=0", "--command", count))
    print(f"{options.posts:,} posts in {seconds:.1f} s: {options.posts / seconds:,.0f} posts/s")
    print(f"{kept:,} were kept")


def _message(post: dict[str, str]) -> bytes:
    facets = [{"features": [{"tag": tag}]} for tag in find_hashtags(post["text"])]
    record = {"text": post["text"], "langs": ["en"], "facets": facets}
    event = {
        "did": f"did:plc:{post['author_id']}",
        "time_us": int(datetime.fromisoformat(post["created_at"]).timestamp() * 10**6),
        "kind": "commit",
        "commit": {"operation": "create", "collection": POST, "rkey": post["id"], "record": record},
    }
    return encode(event, V2_PATH)


if __name__ == "__main__":
    main()
