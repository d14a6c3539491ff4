from typing import Any

from django.core.exceptions import ValidationError
from django.db import DataError
from django.db.models import QuerySet
from rest_framework.exceptions import NotFound
from rest_framework.pagination import CursorPagination


class InQueryOrder(CursorPagination):
    """Cursor paging in whatever order the view's queryset has."""

    page_size = 100
    offset_cutoff = 2**31  # DRF's 1,000 loops for ever when more rows than that tie

    def get_ordering(self, request: Any, queryset: QuerySet[Any], view: Any) -> tuple[str, ...]:
        return tuple(map(str, queryset.query.order_by or queryset.model._meta.ordering))

    def paginate_queryset(self, *args: Any, **kwargs: Any) -> list[Any] | None:
        try:
            return super().paginate_queryset(*args, **kwargs)
        except (DataError, ValidationError, ValueError):  # such as the cursor of another list
            raise NotFound(self.invalid_cursor_message) from None
