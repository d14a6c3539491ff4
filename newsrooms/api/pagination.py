"""Cursor paging by every column of a list's order.

DRF's own goes by the first column and counts through ties. That is slow where an archive's
articles share a date, and repeats or skips a row when a tie changes between two pages.
"""

import json
from typing import Any

from django.core.exceptions import ValidationError as BadValueError
from django.db import DataError
from django.db.models import Q, QuerySet
from django.utils.http import urlsafe_base64_decode, urlsafe_base64_encode
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

PAGE_SIZE = 100
BAD_CURSOR = {"cursor": ["This is not a cursor of this list."]}
UNREADABLE = (BadValueError, DataError, OverflowError, RecursionError, TypeError, ValueError)


class InQueryOrder(BasePagination):
    """In whatever order the view's queryset has, which must leave no ties."""

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        order = list(queryset.query.order_by or queryset.model._meta.ordering)
        limit = limit_of(request, view)
        cursor = request.query_params.get("cursor")
        rows = _after(cursor, queryset, order, limit + 1) if cursor else [*queryset[: limit + 1]]
        self.next = None
        if len(rows) > limit:
            last = {column: getattr(rows[limit - 1], column.lstrip("-")) for column in order}
            cursor = urlsafe_base64_encode(json.dumps(last, default=str).encode())
            self.next = link_with(request, cursor)
        return rows[:limit]

    def get_paginated_response(self, data: Any) -> Response:
        return Response({"next": self.next, "results": data})

    def get_paginated_response_schema(self, schema: Any) -> dict[str, Any]:
        link = {"type": ["string", "null"], "description": "The next page's address, if any."}
        properties = {"next": link, "results": schema}
        return {"type": "object", "required": [*properties], "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        most = _page_size(view)
        limit = {"type": "integer", "minimum": 1, "maximum": most, "default": most}
        cursor = {"type": "string"}
        return [
            {"name": "limit", "in": "query", "description": "How many a page.", "schema": limit},
            {"name": "cursor", "in": "query", "description": "As in `next`.", "schema": cursor},
        ]


def limit_of(request: Request, view: Any) -> int:
    most = _page_size(view)
    field = serializers.IntegerField(min_value=1, max_value=most)
    try:
        return int(field.run_validation(request.query_params.get("limit", most)))
    except ValidationError as error:
        raise ValidationError({"limit": error.detail}) from None


def link_with(request: Request, cursor: str) -> str:
    return replace_query_param(request.build_absolute_uri(), "cursor", cursor)


def _page_size(view: Any) -> int:
    return getattr(view, "page_size", PAGE_SIZE)


def _after(cursor: str, rows: QuerySet[Any], order: list[str], most: int) -> list[Any]:
    try:
        last = json.loads(urlsafe_base64_decode(cursor))
        if list(last) != order:
            raise ValidationError(BAD_CURSOR)
        later = Q()
        for column in reversed(order):
            name, beyond = column.lstrip("-"), "lt" if column.startswith("-") else "gt"
            past = Q(**{f"{name}__{beyond}": last[column]})
            # The bound that seems redundant is what lets an index start at the cursor.
            later = Q(**{f"{name}__{beyond}e": last[column]}) & (past | later) if later else past
        return [*rows.filter(later)[:most]]
    except UNREADABLE:
        raise ValidationError(BAD_CURSOR) from None
