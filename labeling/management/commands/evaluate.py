from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from labeling.evaluation.cases import gather_cases
from labeling.evaluation.experiments import EXPERIMENTS, Result
from labeling.evaluation.metrics import FEWEST, Estimate
from labeling.shortage import TooFewLabelsError


class Command(BaseCommand):
    help = "Run the paper's Small, Medium and Large experiments on your own articles and labels."

    def handle(self, **options: Any) -> None:
        book = gather_cases(timezone.now())
        self.stdout.write(
            f"Labelled pairs, without those in dispute: {book.pairs:,}\n"
            f"  left out, as the article is not ranked or its posts expired first: "
            f"{book.without_record:,}\n"
            f"  not in the article's bag, so used only as grades in Large: {book.outside_bag:,}\n"
            f"Intervals are 95%. A dash stands for fewer than {FEWEST} cases."
        )
        for name, experiment in EXPERIMENTS.items():
            self.stdout.write(self.style.MIGRATE_HEADING(f"\n{name}"))
            try:
                self.stdout.write("\n".join(_lines(experiment(book.cases))))
            except TooFewLabelsError as shortage:
                self.stdout.write(f"Too few labels. {shortage}")


def _lines(result: Result) -> Iterator[str]:
    yield result.design
    rows = [["", *next(iter(result.figures.values()))]]
    rows += [[name, *map(_cell, figures.values())] for name, figures in result.figures.items()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths, strict=True)).rstrip()


def _cell(estimate: Estimate | None) -> str:
    return "{:.2f} ({:.2f}-{:.2f})".format(*estimate) if estimate else "-"
