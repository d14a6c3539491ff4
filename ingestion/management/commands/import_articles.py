from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from ingestion.articles.pages import fetch_all_due_pages
from ingestion.files.articles import import_articles
from ingestion.files.reporting import print_reports


class Command(BaseCommand):
    help = "Import articles from JSON Lines files, plain or .gz. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--fetch-pages", action="store_true", help="download each article's page for its body"
        )

    def handle(self, *, files: list[Path], fetch_pages: bool, **options: Any) -> None:
        now = timezone.now()
        reports = (import_articles(path, now, fetch_pages=fetch_pages) for path in files)
        print_reports(reports, self.stdout, self.stderr)
        if fetch_pages:
            fetch_all_due_pages(now)
        self.stdout.write("`intheknow up` ranks them, or run `intheknow rank_articles`.")
