from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from ingestion.files.options import FileOptions
from ingestion.files.reporting import print_reports
from ingestion.text.plain import counted
from linking.archive import loaded_archive
from newsrooms.alerts.replaying import replayed_alerts


class Command(BaseCommand):
    help = "List the alerts that the default rule would raise on an archive. Nothing is sent."

    def add_arguments(self, parser: CommandParser) -> None:
        for files in ("--articles", "--posts"):
            parser.add_argument(
                files, required=True, nargs="+", action="extend", type=Path, metavar="FILE"
            )
        parser.add_argument("--minutes", type=int, default=5, help="the clock's step (default 5)")
        FileOptions.add_arguments(parser)

    def handle(
        self, *, articles: list[Path], posts: list[Path], minutes: int, **options: Any
    ) -> None:
        if not 1 <= minutes <= 30:
            raise CommandError("--minutes must be from 1 to 30.")
        report = partial(print_reports, out=self.stderr, err=self.stderr)
        count = 0
        with loaded_archive(articles, posts, report, options=FileOptions.of(options)):
            for alert in replayed_alerts(timedelta(minutes=minutes)):
                count += 1
                at = f"{timezone.localtime(alert.raised_at):%Y-%m-%d %H:%M}"
                self.stdout.write(f"{at}\t{alert.occasion}\t{alert.figures}\t{alert}")
        self.stderr.write(f"{counted(count, 'alert')}.", str)
