"""Making a news day of any thickness from a corpus, as files for the import commands."""

import gzip
import json
import random
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, NamedTuple

PEAK_ARTICLES, PEAK_POSTS = 213, 1_389_265  # the paper's busiest day
STORED_DAYS = 2  # of posts, when ranking and pages are timed
TAGGED_SHARE = 0.25  # as in the paper
REAL_TAG_SHARE = 0.6  # the rest come from a long tail of made-up ones
NOT_A_WORD = re.compile(r"#\S+|https?://\S+")


class Corpus(NamedTuple):
    folder: Path
    articles: list[dict[str, Any]]
    posts: list[dict[str, Any]]


def read_corpus(path: Path) -> list[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write_days(corpus: Corpus, folder: Path, daily_posts: int, days: int) -> tuple[Path, Path]:
    articles, posts, now = folder / "articles.jsonl", folder / "posts.jsonl", datetime.now(UTC)
    write_articles(articles, corpus.articles[:PEAK_ARTICLES], now)
    write_posts(posts, corpus.posts, daily_posts * days, now, days)
    return articles, posts


def write_articles(path: Path, articles: list[dict[str, Any]], end: datetime) -> None:
    """The articles, spread evenly over the day before `end`."""
    with path.open("w", encoding="utf-8") as file:
        for number, article in enumerate(articles):
            published = end - timedelta(days=1) * (1 - number / len(articles))
            print(json.dumps(article | {"published": published.isoformat()}), file=file)


def write_posts(
    path: Path, real: list[dict[str, Any]], count: int, end: datetime, days: int = 1
) -> None:
    with path.open("w", encoding="utf-8") as file:
        for number, (author, text) in zip(range(count), spliced(real, 0), strict=False):
            posted = end - timedelta(days=days) * (1 - number / count)
            post = {"id": str(10**18 + number), "created_at": posted.isoformat()}
            print(json.dumps(post | {"author_id": author, "text": text}), file=file)


def spliced(real: list[dict[str, Any]], seed: int) -> Iterator[tuple[str, str]]:
    """Authors and texts without end, from two real posts and a rare word, so hardly two agree."""
    chance = random.Random(seed)
    words = [NOT_A_WORD.sub("", post["text"]).split() for post in real]
    tags = [[tag["tag"] for tag in post.get("entities", {}).get("hashtags", [])] for post in real]
    with_tags = [index for index, own in enumerate(tags) if own]

    def long_tail(prefix: str, size: int) -> str:
        return f"{prefix}{int(size ** chance.random())}"

    def passage(index: int, length: int) -> list[str]:
        start = chance.randint(0, max(len(words[index]) - length, 0))
        return words[index][start : start + length]

    while True:
        first = chance.randrange(len(real))
        own_tags: list[str] = []
        if chance.random() < TAGGED_SHARE:
            first = chance.choice(with_tags)
            is_real = chance.random() < REAL_TAG_SHARE
            own_tags = tags[first] if is_real else [long_tail("tag", 500_000)]
        text = [*passage(first, 16), *passage(chance.randrange(len(real)), 6)]
        text += [long_tail("word", 1_000_000), *(f"#{tag}" for tag in own_tags)]
        yield long_tail("", 2_000_000), " ".join(text)
