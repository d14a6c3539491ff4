"""Polling many feeds, some of which accept the connection and never answer."""

import json
import time
from collections.abc import Generator
from pathlib import Path

from benchmarks.figures import Rows
from benchmarks.product import Product
from benchmarks.stream import Corpus
from newsrooms.local.standins.server import Answer, Call, StandIn

FEEDS, HANGING, ITEMS = 500, 50, 20


class Sites(StandIn):
    def __init__(self, corpus: Corpus) -> None:
        super().__init__()
        self.titles = [article["title"] for article in corpus.articles]

    def answer(self, call: Call) -> Answer:
        if call.path.startswith("/a/"):
            return Answer(status=404)
        number = int(call.path.strip("/"))
        if number % (FEEDS // HANGING) == 0:
            return Answer(self._hang())
        items = [
            {
                "id": str(id),
                "url": f"{self.url}/a/{id}",
                "title": self.titles[id % len(self.titles)],
            }
            | {"content_text": "Its body, so that no page is fetched."}
            for id in range(number * ITEMS, (number + 1) * ITEMS)
        ]
        feed = {"version": "https://jsonfeed.org/version/1.1", "title": "A site", "items": items}
        return Answer(json.dumps(feed).encode())

    def _hang(self) -> Generator[bytes]:
        self.closing.wait()
        yield from ()


def measure(corpus: Corpus, folder: Path) -> Rows:
    product = Product(folder / "home")
    with Sites(corpus) as sites, product.up() as client:
        outlines = "".join(f'<outline xmlUrl="{sites.url}/{n}"/>' for n in range(FEEDS))
        (folder / "feeds.opml").write_text(f"<opml><body>{outlines}</body></opml>")
        yield "add_feed", f"{product.seconds_for('add_feed', folder / 'feeds.opml'):.1f} s"
        start = time.perf_counter()
        while client.get("admin/ingestion/feed/csv/").text.count(",Working,") < FEEDS - HANGING:
            time.sleep(2)
        seconds = time.perf_counter() - start
    yield f"{FEEDS} feeds, {HANGING} hanging: the others polled", f"{seconds:.0f} s"
