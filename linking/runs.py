"""Run files: a line of JSON for each article, with its hashtags best first."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.db.models import Prefetch

from ingestion.models import Article
from linking.models import Pair

TAGS_PER_ARTICLE = 10

RunTag = tuple[str, float, bool]  # name, score, recommended
RunLine = tuple[str, list[RunTag]]


def stored_run() -> Iterator[RunLine]:
    """Every article with its stored pairs, in the order that the articles came."""
    pairs = Prefetch("pairs", Pair.objects.select_related("hashtag").defer("features"))
    for article in Article.objects.order_by("id").only("url").prefetch_related(pairs).iterator(500):
        yield article.url, [(p.hashtag.name, p.score, p.recommended) for p in article.pairs.all()]


def write_run(path: Path, lines: Iterable[RunLine]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for url, tags in lines:
            hashtags = [
                {"tag": tag, "score": round(score, 6), "recommended": recommended}
                for tag, score, recommended in tags[:TAGS_PER_ARTICLE]
            ]
            print(json.dumps({"url": url, "hashtags": hashtags}), file=file)
