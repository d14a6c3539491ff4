"""Measure how well the rankers rank, on articles that they were not fitted on.

python -m benchmarks.quality DATA_FOLDER
"""

import argparse
import os
import runpy
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpora/ and tools/score.py")
    parser.add_argument("--thick", action="store_true", help="also on thickened streams (slow)")
    options = parser.parse_args()
    scorer = read_scorer(options.data)
    with django_running() as folder:
        from benchmarks import authors_labels, held_out  # they import models

        corpora = options.data / "corpora"
        authors_labels.report(corpora / "paper-authors-labels")
        held_out.report(corpora, scorer, thick_folder=folder if options.thick else None)


def read_scorer(data: Path) -> Any:
    return runpy.run_path(str(data / "tools" / "score.py"))["score"]


@contextmanager
def django_running() -> Iterator[Path]:
    """On services of its own, in the temporary folder that it gives."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrooms.settings"
    with tempfile.TemporaryDirectory() as name, embedded_services(Home(Path(name, "home"))):
        django.setup()
        yield Path(name)


if __name__ == "__main__":
    main()
