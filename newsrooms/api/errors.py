"""Every refusal has one shape: a `code` for programs and a `detail` for people."""

from typing import Any

from django.http import Http404
from rest_framework import exceptions, serializers
from rest_framework.response import Response

LARGEST_REQUEST = 1_000_000  # bytes
# In place of DRF's words, which do not say what to do.
ADVICE = {
    exceptions.NotAuthenticated: "Send `Authorization: Token itk_...`. See /api/v1/docs/.",
    exceptions.UnsupportedMediaType: "Send JSON, with `Content-Type: application/json`.",
}


class ErrorSerializer(serializers.Serializer[Any]):
    code = serializers.CharField(help_text="Such as `invalid`, `read_only` or `cursor_expired`.")
    detail = serializers.CharField(help_text="What went wrong, in words.")
    problems = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        required=False,
        help_text="With `invalid`: what is wrong with each parameter or field.",
    )


class TooLargeError(exceptions.APIException):
    status_code = 413
    default_code = "too_large"
    default_detail = f"A request's body may have at most {LARGEST_REQUEST:,} bytes."


class LengthRequiredError(exceptions.APIException):
    status_code = 411
    default_code = "length_required"
    default_detail = "Send the body whole, with a Content-Length, and not in chunks."


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    # DRF's views read the settings as they are imported, and those lead here.
    from rest_framework.views import exception_handler

    if isinstance(error, Http404):
        error = exceptions.NotFound(str(error) or None)
    response = exception_handler(error, context)
    if response and isinstance(error, exceptions.ValidationError):
        problems = response.data
        detail = " ".join(f"{name}: {' '.join(said)}" for name, said in problems.items())
        response.data = {"code": "invalid", "detail": detail, "problems": problems}
    elif response and isinstance(error, exceptions.APIException):
        advice = ADVICE.get(type(error), error.detail)
        response.data = {"code": error.get_codes(), "detail": advice}
    return response
