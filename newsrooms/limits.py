"""Refusing a request that is too large, before it is read. The API has a lower limit of its own."""

from collections.abc import Callable

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

from ingestion.base.http import MOST_BYTES

type View = Callable[[HttpRequest], HttpResponse]

LARGEST_UPLOAD = MOST_BYTES
REST_OF_FORM = 100_000  # bytes


def refuse_large_uploads(get_response: View) -> View:
    """Django would write a file of any size to disk, whoever sent it, to look for a CSRF token."""

    def middleware(request: HttpRequest) -> HttpResponse:
        length = request.META.get("CONTENT_LENGTH") or ""
        is_large = length.isdecimal() and int(length) > LARGEST_UPLOAD + REST_OF_FORM
        if is_large and not request.path_info.startswith("/api/"):
            return _too_large(f"An upload may have at most {LARGEST_UPLOAD // 10**6} MB.")
        return get_response(request)

    return middleware


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Django's own page for a form past its limits says only "Bad Request"."""
    if isinstance(exception, RequestDataTooBig):
        megabytes = settings.DATA_UPLOAD_MAX_MEMORY_SIZE / 2**20
        return _too_large(f"A form may have at most {megabytes:g} MB of text.")
    if isinstance(exception, TooManyFieldsSent):
        most = settings.DATA_UPLOAD_MAX_NUMBER_FIELDS
        return _too_large(f"A form may have at most {most:,} fields or ticked rows.")
    return defaults.bad_request(request, exception)


def _too_large(limit: str) -> HttpResponse:
    return HttpResponse(render_to_string("desk/too_large.html", {"limit": limit}), status=413)
