"""Labels as the table that `import_labels` reads."""

import json
from collections.abc import Callable, Iterator

from django.db.models import QuerySet
from django.utils import timezone

from ingestion.files.spreadsheets import csv_pieces
from labeling.models import Label

type Columns = dict[str, Callable[[Label], object]]

GRADE_COLUMNS: Columns = {
    "url": lambda label: label.article.url,
    "headline": lambda label: label.article.headline,
    "tag": lambda label: str(label.hashtag),
    "grade": lambda label: label.grade,
    "who": lambda label: label.who,
    "origin": lambda label: label.origin,
    "queue": lambda label: label.queue,
    # As text, like the score, because times and numbers are otherwise rounded for reading.
    "given_at": lambda label: timezone.localtime(label.given_at).isoformat(),
}
ALL_COLUMNS: Columns = GRADE_COLUMNS | {
    "ranker": lambda label: label.ranker,
    "features_version": lambda label: label.features_version,
    "shipped_score": lambda label: "" if label.shipped_score is None else repr(label.shipped_score),
    "features": lambda label: json.dumps(label.features) if label.features else "",
}


def with_subjects(labels: QuerySet[Label]) -> QuerySet[Label]:
    return labels.select_related("article", "hashtag").defer("article__body")


def export_labels() -> Iterator[str]:
    def table() -> Iterator[list[object]]:
        yield list(ALL_COLUMNS)
        for label in with_subjects(Label.objects.order_by("given_at", "id")).iterator():
            yield [column(label) for column in ALL_COLUMNS.values()]

    return csv_pieces(table(), timezone.get_current_timezone())
