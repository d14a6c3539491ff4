"""Measure how well articles are grouped into stories, beside plain tf.idf clustering.

python -m benchmarks.stories DATA_FOLDER
"""

import argparse
import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from pathlib import Path

import django

from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services

CORPORA = ("outlets-2023-10", "congress-2020-10")
# Model-labelled. Each line is a hash of two addresses, and 1 if they are the same story.
LABELS = Path(__file__).with_name("story_labels.tsv")
SEED = "reported-2"
SAMPLE, MOST_FROM_ONE_STORY = 200, 5
# The cap hides large stories, so the number of right pairs comes from a sample without it.
UNCAPPED_SAMPLE = 100

type UrlPair = tuple[str, str]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpora/")
    parser.add_argument(
        "--keep",
        type=Path,
        help="a folder, outside the repository, for the groupings and a sheet of unlabelled pairs."
        " Groupings that are already there are used again",
    )
    options = parser.parse_args()
    labels = {key: int(grade) for key, grade in map(str.split, LABELS.read_text().splitlines())}
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep or Path(name)
        folder.mkdir(parents=True, exist_ok=True)
        _group(options.data / "corpora", folder, Home(Path(name, "home")))
        for corpus in CORPORA:
            _report(corpus, folder, labels)


def _group(corpora: Path, folder: Path, home: Home) -> None:
    if to_do := [corpus for corpus in CORPORA if not (folder / f"{corpus}.json").exists()]:
        os.environ["DJANGO_SETTINGS_MODULE"] = "newsrooms.settings"
        with embedded_services(home):
            django.setup()
            from benchmarks.story_groupings import group_corpus  # it imports models

            for corpus in to_do:
                (folder / f"{corpus}.json").write_text(json.dumps(group_corpus(corpora / corpus)))


def _report(corpus: str, folder: Path, labels: Mapping[str, int]) -> None:
    result = json.loads((folder / f"{corpus}.json").read_text())
    print(f"\n{corpus}: grouping took {result['milliseconds']:.0f} ms an article")
    unlabelled: dict[str, UrlPair] = {}
    for method, stories in result["methods"].items():
        by_story = [list(combinations(sorted(story), 2)) for story in stories]
        pairs = [pair for story in by_story for pair in story]
        few = (pair for story in by_story for pair in _draw(story, MOST_FROM_ONE_STORY, "story"))
        samples = _draw(few, SAMPLE, "capped"), _draw(pairs, UNCAPPED_SAMPLE, "uncapped")
        # A pair without a label counts as wrong.
        right, right_uncapped = (sum(labels.get(_key(p), 0) for p in s) for s in samples)
        unknown = {_key(p): p for s in samples for p in s if _key(p) not in labels}
        unlabelled |= unknown
        print(
            f"  {method}: {len(stories):,} stories of two or more, the largest of"
            f" {max(map(len, stories))}; {right} of {len(samples[0])} pairs right;"
            f" {right_uncapped} of {len(samples[1])} uncapped, so about"
            f" {len(pairs) * right_uncapped / len(samples[1]):,.0f} of its {len(pairs):,} pairs;"
            f" {len(unknown)} unlabelled"
        )
    # In the order of their hashes, so that the sheet does not tell which method proposed a pair.
    sheet = (
        [key, *(result["texts"][url] for url in unlabelled[key])] for key in sorted(unlabelled)
    )
    lines = "".join("\t".join(row) + "\n" for row in sheet)
    (folder / f"{corpus}-unlabelled.tsv").write_text(lines, encoding="utf-8")


def _draw(pairs: Iterable[UrlPair], most: int, purpose: str) -> list[UrlPair]:
    """By hash, so that a small change to the grouping leaves most of the sample labelled."""
    return sorted(pairs, key=lambda pair: _key([SEED, purpose, *pair]))[:most]


def _key(parts: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]


if __name__ == "__main__":
    main()
