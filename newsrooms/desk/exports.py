"""A list as a CSV download."""

from collections.abc import Callable, Iterator, Mapping
from html import unescape
from typing import Any

from django.contrib.admin import ModelAdmin
from django.contrib.admin.utils import label_for_field, lookup_field
from django.db import transaction
from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.html import strip_tags
from django.utils.http import content_disposition_header
from django.utils.safestring import SafeString
from django.utils.text import capfirst, slugify

from ingestion.files.spreadsheets import csv_pieces
from ingestion.text.plain import one_line

ROWS_AT_ONCE = 1000

# By heading: whatever `list_display` may hold, such as "outlet__name" or a function of the row.
type Columns = Mapping[str, str | Callable[[Any], object]]


def headed(page: ModelAdmin[Any], columns: Any) -> Columns:
    """Columns of `list_display`, under the headings that they have there."""
    return {capfirst(str(label_for_field(name, page.model, page))): name for name in columns}


def csv_download(
    page: ModelAdmin[Any], rows: QuerySet[Any], columns: Columns
) -> StreamingHttpResponse:
    name = f"{slugify(str(page.opts.verbose_name_plural))}-{timezone.localdate()}.csv"
    return StreamingHttpResponse(
        csv_pieces(_table(page, rows, columns), timezone.get_current_timezone()),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def _table(page: ModelAdmin[Any], rows: QuerySet[Any], columns: Columns) -> Iterator[list[object]]:
    yield list(columns)
    # Outside a transaction, Postgres would copy every row aside before it gave us the first.
    with transaction.atomic():
        for row in rows.iterator(ROWS_AT_ONCE):
            yield [_value(page, row, column) for column in columns.values()]


def _value(page: ModelAdmin[Any], row: Any, column: Any) -> object:
    field, _, value = lookup_field(column, row, page)
    if field and field.choices:
        return getattr(row, f"get_{field.name}_display")()
    if isinstance(value, SafeString):
        return one_line(unescape(strip_tags(value.replace("<br>", " "))))
    return value
