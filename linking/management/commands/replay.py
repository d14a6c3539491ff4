from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from ingestion.files.options import FileOptions
from ingestion.files.reporting import print_reports
from ingestion.models import Article
from ingestion.text.plain import counted
from ingestion.timing import CURRENT_FOR
from linking.archive import AFTERWARDS, loaded_archive
from linking.management.paths import check_paths
from linking.rankers import METHODS, shipped_ranker
from linking.runs import stored_run, write_run
from linking.scoring import rank_all_due_articles


class Command(BaseCommand):
    help = "Rank an archive with the live code, in a temporary database."

    def add_arguments(self, parser: CommandParser) -> None:
        for files in ("--articles", "--posts"):
            parser.add_argument(
                files, required=True, nargs="+", action="extend", type=Path, metavar="FILE"
            )
        parser.add_argument("--out", required=True, type=Path, metavar="RUN.jsonl")
        parser.add_argument("--ranker", choices=list(METHODS), default=settings.RANKER)
        parser.add_argument(
            "--at-publication",
            action="store_true",
            help="rank each article from the posts made before it, not a day afterwards",
        )
        parser.add_argument(
            "--fetch-pages", action="store_true", help="download each article's page for its body"
        )
        FileOptions.add_arguments(parser)

    def handle(
        self, *, articles: list[Path], posts: list[Path], out: Path, ranker: str, **options: Any
    ) -> None:
        check_paths([*articles, *posts], out)
        report = partial(print_reports, out=self.stdout, err=self.stderr)
        age = timedelta(0) if options["at_publication"] else CURRENT_FOR
        with loaded_archive(
            articles,
            posts,
            report,
            options=FileOptions.of(options),
            fetch_pages=options["fetch_pages"],
        ):
            rank_all_due_articles(AFTERWARDS, shipped_ranker(ranker), until_age=age)
            write_run(out, stored_run())
            total = Article.objects.count()
            tagged = Article.objects.filter(pairs__recommended=True).distinct().count()
            failed = Article.objects.filter(ranking=None).count()
        self.stdout.write(
            f"{out}: {counted(total, 'article')}, {tagged:,} with a recommended hashtag."
        )
        if failed:
            raise CommandError(f"{counted(failed, 'article')} could not be ranked; see above.")
