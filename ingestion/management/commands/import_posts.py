from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from ingestion.files.posts import import_posts
from ingestion.files.reporting import print_reports


class Command(BaseCommand):
    help = "Import X API v2 or Mastodon posts from JSON Lines files, plain or .gz. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")

    def handle(self, *, files: list[Path], **options: Any) -> None:
        reports = (import_posts(path, timezone.now()) for path in files)
        print_reports(reports, self.stdout, self.stderr)
