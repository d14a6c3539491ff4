"""Measure what a newsroom's labels add to a ranker that was fitted on another corpus.

python -m benchmarks.learning DATA_FOLDER [--earlier]
"""

import argparse
from pathlib import Path

from benchmarks.quality import django_running, read_scorer


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpora/ and tools/score.py")
    parser.add_argument(
        "--earlier", action="store_true", help="split the earlier days again: for choosing settings"
    )
    options = parser.parse_args()
    with django_running():
        from benchmarks import own_labels  # it imports models

        own_labels.report(
            options.data / "corpora", read_scorer(options.data), earlier=options.earlier
        )


if __name__ == "__main__":
    main()
