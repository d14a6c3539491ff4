"""Measure how well the rankers rank, on articles that they were not fitted on.

python -m benchmarks.quality DATA_FOLDER
"""

import argparse
import os
import runpy
import tempfile
from pathlib import Path

import django

from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds corpora/ and tools/score.py")
    parser.add_argument("--thick", action="store_true", help="also on thickened streams (slow)")
    options = parser.parse_args()
    scorer = runpy.run_path(str(options.data / "tools" / "score.py"))["score"]
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsrooms.settings"
    with tempfile.TemporaryDirectory() as name, embedded_services(Home(Path(name, "home"))):
        django.setup()
        from benchmarks import authors_labels, held_out  # they import models

        corpora = options.data / "corpora"
        authors_labels.report(corpora / "paper-authors-labels")
        held_out.report(corpora, scorer, thick_folder=Path(name) if options.thick else None)


if __name__ == "__main__":
    main()
