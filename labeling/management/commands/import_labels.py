from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser
from django.utils import timezone

from ingestion.files.options import FileOptions
from ingestion.files.reporting import print_reports
from labeling.files.importing import import_labels
from labeling.files.reading import person_named


class Command(BaseCommand):
    help = "Import labels from CSV files with the columns url, tag and grade. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--who",
            type=person_named,
            default="",
            metavar="NAME",
            help="the labeler of rows that name none",
        )
        FileOptions.add_arguments(parser)

    def handle(self, *, files: list[Path], who: str, **options: Any) -> None:
        now = timezone.now()
        reports = (import_labels(path, now, FileOptions.of(options), who) for path in files)
        print_reports(reports, self.stdout, self.stderr)
