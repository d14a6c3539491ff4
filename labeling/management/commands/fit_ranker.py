from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from ingestion.files.reporting import print_reports
from labeling.corpora import describe_corpus
from labeling.fitting import cross_validate, fit
from labeling.judgments import CorpusError
from linking.management.paths import check_paths
from linking.rankers import METHODS
from linking.runs import write_run


class Command(BaseCommand):
    help = "Fit a ranker's weights on judged corpora. This is how the shipped weights are made."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "corpora",
            nargs="+",
            type=Path,
            metavar="FOLDER",
            help="holds articles.jsonl, posts.jsonl (either may be .gz) and judgments.tsv",
        )
        parser.add_argument("--ranker", choices=list(METHODS), default=settings.RANKER)
        parser.add_argument("--out", required=True, type=Path, metavar="WEIGHTS.json")
        parser.add_argument(
            "--cross-validate",
            type=Path,
            metavar="RUN.jsonl",
            help="also write a run in which no article is ranked by weights fitted on it",
        )

    def handle(self, *, corpora: list[Path], ranker: str, out: Path, **options: Any) -> None:
        run = options["cross_validate"]
        for output in filter(None, [out, run]):
            check_paths(corpora, output)
        method = METHODS[ranker]
        report = partial(print_reports, out=self.stdout, err=self.stderr)
        try:
            judged = [one for folder in corpora for one in describe_corpus(folder, method, report)]
            classifier = fit(judged, method, ", ".join(path.resolve().name for path in corpora))
            classifier.save(out)
            if run:
                write_run(run, cross_validate(judged, method))
        except CorpusError as error:
            raise CommandError(error) from None
        self.stdout.write(f"{out}: fitted on {classifier.fitted_on}.")
