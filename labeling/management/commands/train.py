from typing import Any

from django.core.management.base import BaseCommand
from django.utils import timezone

from labeling.shortage import TooFewLabelsError
from labeling.training.lessons import take_stock
from labeling.training.retraining import report_of, retrain
from linking.rankers import live_version


class Command(BaseCommand):
    help = "Learn from the labels. The new version goes live if it is better on later articles."

    def handle(self, **options: Any) -> None:
        stock = take_stock(live_version())
        self.stdout.write(
            f"Usable labels: {stock.graded:,} by people, {stock.by_readers:,} from readers' posts."
        )
        if stock.unusable:
            self.stdout.write(
                f"Not usable: {stock.unscored:,} on tags that the ranker had not scored, "
                f"{stock.outdated:,} with the features of another ranker or release."
            )
        try:
            version = retrain("", timezone.now())
        except TooFewLabelsError as shortage:
            # Not a failure: this may run each night from the first day.
            self.stdout.write(f"Not trained. {shortage}")
        else:
            self.stdout.write(report_of(version))
