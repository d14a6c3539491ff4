"""Thicker copies of a corpus's posts, to show whether a ranker depends on thin streams."""

import json
import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from benchmarks.stream import NOT_A_WORD, read_corpus
from ingestion.base.language_model import language_model
from ingestion.text.hashtags import as_prose
from ingestion.text.keywords import extract_keywords
from ingestion.text.terms import terms
from labeling.judgments import read_judgments

COPIES = 20
UNRELATED_PER_POST = 10
SHARE_OF_WORDS_DROPPED = 0.2
WORDS_ADDED = 2
SPREAD = timedelta(minutes=30)

type PostLine = dict[str, Any]


def thickened_corpora(
    corpora: Path, others: Mapping[str, str], into: Path
) -> Iterator[tuple[str, list[Path]]]:
    """Each way of thickening, with its copy of each corpus. A copy lasts until the next is made."""

    def posts(name: str) -> list[PostLine]:
        return read_corpus(corpora / name / "posts.jsonl.gz")

    ways: dict[str, Callable[[str], Iterable[PostLine]]] = {
        f"each post {COPIES} times, reworded": lambda name: repeated(posts(name)),
        f"{UNRELATED_PER_POST} times as many unrelated posts": lambda name: diluted(
            posts(name), posts(others[name]), _keywords_by_day(corpora / name)
        ),
        f"{UNRELATED_PER_POST} times as many from other years, on any subject": lambda name: (
            diluted(posts(name), posts(others[name]), {})
        ),
    }
    for label, thicken in ways.items():
        for name in others:
            (into / name).mkdir(exist_ok=True)
            for file in ("articles.jsonl.gz", "judgments.tsv"):
                shutil.copyfile(corpora / name / file, into / name / file)
            with (into / name / "posts.jsonl").open("w", encoding="utf-8") as lines:
                lines.writelines(json.dumps(post) + "\n" for post in thicken(name))
        yield label, [into / name for name in others]


def repeated(posts: list[PostLine]) -> Iterator[PostLine]:
    """Each post, then others like it by new authors in the next half hour."""
    author = _Author(posts)
    for post in posts:
        yield post
        for _ in range(COPIES - 1):
            yield author.reword(post, _time_of(post) + SPREAD * author.chance.random())


def diluted(
    posts: list[PostLine], others: list[PostLine], avoided: Mapping[date, set[str]]
) -> Iterator[PostLine]:
    """Each post, among reworded `others` that have none of the terms to be avoided that day."""
    author = _Author(others)
    with_terms = [(post, {*terms(post["text"]), *terms(as_prose(post["text"]))}) for post in others]

    @cache
    def allowed(day: date) -> list[PostLine]:
        return [post for post, own in with_terms if own.isdisjoint(avoided.get(day, ()))]

    for post in posts:
        yield post
        at = _time_of(post)
        for other in author.chance.choices(allowed(at.date()), k=UNRELATED_PER_POST):
            yield author.reword(other, at + SPREAD * author.chance.uniform(-1, 1))


def _keywords_by_day(corpus: Path) -> dict[date, set[str]]:
    """The terms of the keywords of the judged articles whose windows take in each day."""
    judged = read_judgments(corpus / "judgments.tsv")
    by_day: dict[date, set[str]] = defaultdict(set)
    for article in read_corpus(corpus / "articles.jsonl.gz"):
        if article["url"] in judged:
            keywords = extract_keywords(language_model(), article["title"], article["summary"])
            published = datetime.fromisoformat(article["published"]).date()
            for days in range(-2, 2):
                by_day[published + timedelta(days)].update(*(terms(one.text) for one in keywords))
    return by_day


class _Author:
    def __init__(self, posts: list[PostLine]) -> None:
        self.chance = random.Random(0)
        self.words = [word for post in posts for word in NOT_A_WORD.sub("", post["text"]).split()]
        self.written = 0

    def reword(self, post: PostLine, at: datetime) -> PostLine:
        words = [
            word
            for word in post["text"].split()
            if "#" in word or self.chance.random() > SHARE_OF_WORDS_DROPPED
        ]
        for word in self.chance.choices(self.words, k=WORDS_ADDED):
            words.insert(self.chance.randint(0, len(words)), word)
        self.written += 1
        return {
            "id": str(self.written),
            "author_id": f"new{self.written}",
            "created_at": at.isoformat(),
            "text": " ".join(words),
            "entities": post.get("entities"),
        }


def _time_of(post: PostLine) -> datetime:
    return datetime.fromisoformat(post["created_at"])
