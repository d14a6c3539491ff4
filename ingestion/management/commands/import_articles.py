from argparse import ArgumentTypeError
from datetime import datetime
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from ingestion.articles.pages import fetch_all_due_pages
from ingestion.files.articles import import_articles
from ingestion.files.options import FileOptions
from ingestion.files.reporting import print_reports
from ingestion.text.dates import parse_instant


class Command(BaseCommand):
    help = "Import articles from feed, JSON or CSV files, plain or gzipped. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--fetch-pages", action="store_true", help="download each article's page for its body"
        )
        parser.add_argument(
            "--undated", type=_date, metavar="DATE", help="the date of articles that have none"
        )
        FileOptions.add_arguments(parser)

    def handle(
        self, *, files: list[Path], fetch_pages: bool, undated: datetime | None, **options: Any
    ) -> None:
        now = timezone.now()
        reports = (
            import_articles(
                path, now, FileOptions.of(options), fetch_pages=fetch_pages, undated=undated
            )
            for path in files
        )
        print_reports(reports, self.stdout, self.stderr)
        if fetch_pages:
            fetch_all_due_pages(now)
        self.stdout.write("`intheknow up` ranks them, or run `intheknow rank_articles`.")


def _date(text: str) -> datetime:
    try:
        return parse_instant(text, timezone.get_default_timezone())
    except ValueError as error:
        raise ArgumentTypeError(str(error)) from None
