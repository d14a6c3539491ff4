"""The precision and recall of the test for whether a post is on an article's subject.

python -m benchmarks.on_topic DATA_FOLDER [--show]

The pairs are drawn from those that the product would judge. Their labels are model-labelled, and
are kept by hash, since the text is not ours to keep. --show prints those that have none.
"""

import argparse
import csv
import random
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from benchmarks.stream import read_corpus
from ingestion.base.language_model import language_model
from ingestion.base.meaning_model import Vector, meaning_model
from ingestion.sources.formats import read_payload
from ingestion.text.dates import parse_instant
from ingestion.text.hashtags import as_prose
from ingestion.text.keywords import extract_keywords
from ingestion.text.terms import terms
from ingestion.timing import CURRENT_FOR
from linking.reaction.surging import SPAN
from linking.reaction.topics import (
    FIRST_SAMPLE,
    Heard,
    TermIndex,
    Topic,
    discussions,
    in_their_own_words,
)

CORPORA = ["congress-2020-10", "public-2011"]
LABELS = Path(__file__).with_name("on_topic_labels.tsv")
ARTICLES = 200  # of each corpus
PAIRS = 50  # of each corpus: this many that passed the test, and as many that failed


class Pair(NamedTuple):
    article: str
    post: str
    passed: bool

    @property
    def key(self) -> str:
        return sha256(f"{self.article}\n{self.post}".encode()).hexdigest()[:16]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    with LABELS.open() as file:
        labels = {key: label == "1" for key, label in csv.reader(file, delimiter="\t")}
    for corpus in CORPORA:
        # In the order of their hashes, which is random, yet keeps its labels when the test changes.
        pairs = sorted(judged_pairs(options.data / "corpora" / corpus), key=lambda pair: pair.key)
        sides = [[pair for pair in pairs if pair.passed == side] for side in (True, False)]
        passed, failed = (side[:PAIRS] for side in sides)
        if options.show:
            for pair in sorted([*passed, *failed], key=lambda pair: pair.key):
                if pair.key not in labels:
                    print(f"{pair.key}\t{pair.article}\t{pair.post}")
            continue
        right, missed = (sum(labels[pair.key] for pair in side) for side in (passed, failed))
        recall = right * len(sides[0]) / (right * len(sides[0]) + missed * len(sides[1]))
        print(f"{corpus}: {len(sides[0]):,} of {len(pairs):,} pairs passed")
        print(f"  precision {right / PAIRS:.2f} ({right} of {PAIRS})")
        print(f"  recall {recall:.2f} ({missed} of {PAIRS} that failed were on topic)")


def judged_pairs(folder: Path) -> Iterator[Pair]:
    read = (read_payload(line).posts for line in read_corpus(folder / "posts.jsonl.gz"))
    posts = sorted((post for some in read for post in some), key=lambda post: post.created_at)
    chance, embed = random.Random(0), meaning_model().embed
    heard = [
        Heard(at, chance.getrandbits(31), post.created_at, terms(post.text), [], "")
        for at, post in enumerate(posts)
    ]
    times = [post.created_at for post in posts]
    meaning_of = cache(lambda id: embed(as_prose(posts[id].text)))

    def vectors_of(ids: set[int]) -> dict[int, Vector]:
        return {id: meaning_of(id) for id in ids}

    for article in chance.sample(read_corpus(folder / "articles.jsonl.gz"), ARTICLES):
        headline, summary = article["title"], article.get("summary") or ""
        keywords = [word.text for word in extract_keywords(language_model(), headline, summary)]
        text, start = f"{headline}. {summary}".strip(), parse_instant(article["published"])
        topic = Topic.of(headline, text, keywords, embed(text))
        # Each half hour by itself, as the product judges it.
        for step in range(CURRENT_FOR // SPAN):
            first, last = (bisect_left(times, start + SPAN * edge) for edge in (step, step + 1))
            samples = TermIndex(in_their_own_words(heard[first:last])).samples(topic)
            (talk,) = discussions(heard[first:last], {0: topic}, vectors_of).values()
            for (post,) in (one for sample in samples for one in sample.people[:FIRST_SAMPLE]):
                yield Pair(text, " ".join(posts[post.id].text.split()), post in talk.found)


if __name__ == "__main__":
    main()
