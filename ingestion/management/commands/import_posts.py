from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from ingestion.files.options import FileOptions
from ingestion.files.posts import import_posts
from ingestion.files.reporting import print_reports


class Command(BaseCommand):
    help = "Import X, Bluesky or Mastodon posts from JSON or CSV, plain or gzipped. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        FileOptions.add_arguments(parser)

    def handle(self, *, files: list[Path], **options: Any) -> None:
        reports = (import_posts(path, timezone.now(), FileOptions.of(options)) for path in files)
        print_reports(reports, self.stdout, self.stderr)
