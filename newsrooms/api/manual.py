"""The API's description and its browsable page. They hold no data, so they need no token."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return render(request, "api/manual.html")


@require_safe
def schema(request: HttpRequest) -> JsonResponse:
    return JsonResponse(_description())


@cache
def _description() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]
