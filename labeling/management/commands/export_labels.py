from typing import Any

from django.core.management.base import BaseCommand

from labeling.files.exporting import export_labels


class Command(BaseCommand):
    help = "Print every label as CSV, which import_labels reads."

    def handle(self, **options: Any) -> None:
        for piece in export_labels():
            self.stdout.write(piece, ending="")
