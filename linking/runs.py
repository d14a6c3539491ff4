"""Run files: a line of JSON for each article, with its hashtags best first."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from django.db.models import Prefetch

from ingestion.models import Article
from linking.models import Pair
from linking.ranking import RankedTag

TAGS_PER_ARTICLE = 10

type RunTag = tuple[str, float, bool, bool]  # name, score, recommended, specific
type RunLine = tuple[str, list[RunTag]]


def run_tags(tags: Iterable[RankedTag]) -> list[RunTag]:
    return [(tag.tag, tag.score, tag.recommended, tag.specific) for tag in tags]


def stored_run() -> Iterator[RunLine]:
    """Every article with its stored pairs, in the order that the articles came."""
    pairs = Prefetch("pairs", Pair.objects.select_related("hashtag").defer("features"))
    for article in Article.objects.order_by("id").only("url").prefetch_related(pairs).iterator(500):
        stored = article.pairs.all()
        yield article.url, [(p.hashtag.name, p.score, p.recommended, p.specific) for p in stored]


def write_run(path: Path, lines: Iterable[RunLine]) -> None:
    with path.open("w", encoding="utf-8") as file:
        for url, tags in lines:
            print(json.dumps({"url": url, "hashtags": as_json(tags)}), file=file)


def as_json(tags: list[RunTag]) -> list[dict[str, object]]:
    return [
        {"tag": tag, "score": round(score, 6), "recommended": recommended, "specific": specific}
        for tag, score, recommended, specific in tags[:TAGS_PER_ARTICLE]
    ]
