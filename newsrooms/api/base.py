"""What every view of the API checks before it does any work."""

from collections.abc import Collection
from typing import Any, NoReturn

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound, ValidationError
from rest_framework.request import Request
from rest_framework.views import APIView

from newsrooms.api.errors import LARGEST_REQUEST, LengthRequiredError, TooLargeError


class StrictView(APIView):
    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        _check_size(request)
        _check_query(request, self.parameters() if request.method in ("GET", "HEAD") else [])

    def parameters(self) -> list[str]:
        """The names that a query may have."""
        filters = getattr(self, "filterset_class", None)
        return [*filters.base_filters, "limit", "cursor"] if filters else []


@extend_schema(exclude=True)
class Unknown(APIView):
    only_reads = True

    def get(self, request: Request, *path: str) -> NoReturn:
        raise NotFound("No such path. They are listed at /api/v1/docs/.")

    post = get


def _check_size(request: Request) -> None:
    """By the headers alone. Django reads no more than they declare."""
    length = request.headers.get("Content-Length", "")
    if not length and "Transfer-Encoding" in request.headers:
        raise LengthRequiredError
    if length.isdecimal() and int(length) > LARGEST_REQUEST:
        raise TooLargeError


def _check_query(request: Request, known: Collection[str]) -> None:
    """django-filter passes over what it does not understand, and would answer with everything."""
    problems = {}
    for name, values in request.query_params.lists():
        if name not in known:
            problems[name] = [f"No such parameter. This call takes {', '.join(known) or 'none'}."]
        elif len(values) > 1:
            problems[name] = ["Give it only once."]
        elif not values[0].strip():
            problems[name] = ["Give it a value, or leave it out."]
    if problems:
        raise ValidationError(problems)
