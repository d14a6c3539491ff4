"""Time the commands, the stream, the admin and the API, on thin days and on the paper's busiest.

python -m benchmarks CORPUS_FOLDER [--only PART...]
"""

import argparse
import random
import tempfile
from collections.abc import Callable
from pathlib import Path

from benchmarks import commands, feeds, growth, jetstream, newsroom
from benchmarks.figures import Rows
from benchmarks.stream import Corpus, read_corpus

PARTS: dict[str, Callable[[Corpus, Path], Rows]] = {
    "replay": newsroom.replay,
    "jetstream": jetstream.measure,
    "feeds": feeds.measure,
    "workers": newsroom.workers,
    "commands": commands.measure,
    "weeks": newsroom.weeks,
    "growth": growth.measure,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="holds articles.jsonl.gz and posts.jsonl.gz")
    parser.add_argument("--only", nargs="+", choices=list(PARTS), default=list(PARTS))
    options = parser.parse_args()

    articles = read_corpus(options.corpus / "articles.jsonl.gz")
    random.Random(0).shuffle(articles)
    corpus = Corpus(options.corpus, articles, read_corpus(options.corpus / "posts.jsonl.gz"))
    for part in options.only:
        print(f"\n{part}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            for label, figure in PARTS[part](corpus, Path(folder)):
                print(f"  {label:64}{figure}", flush=True)


if __name__ == "__main__":
    main()
