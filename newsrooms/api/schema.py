# mypy: allow-untyped-calls
"""What drf-spectacular cannot work out for itself."""

from typing import Any

from drf_spectacular.extensions import (
    OpenApiAuthenticationExtension,
    OpenApiSerializerFieldExtension,
)
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse

from newsrooms.api.authentication import writes
from newsrooms.api.errors import ErrorSerializer, LengthRequiredError, TooLargeError


class Operation(AutoSchema):
    """Takes a docstring's first line as the summary, and adds the refusals that calls share."""

    def get_summary(self) -> str:
        return super().get_description().partition("\n\n")[0]

    def get_description(self) -> str:  # type: ignore[override]
        return " ".join(super().get_description().partition("\n\n")[2].split())

    def _is_list_view(self, serializer: Any = None) -> bool:
        # Asked without a serializer, it decides whether the call takes filters and a cursor.
        if serializer is None and self.method == "GET" and hasattr(self.view, "filterset_class"):
            return True
        return super()._is_list_view(serializer)

    def _get_response_bodies(self, direction: Any = "response") -> dict[str, Any]:
        bodies: dict[str, Any] = super()._get_response_bodies(direction)
        if not hasattr(self.view, "parameters"):  # a webhook, which the integrator answers
            return bodies
        for status, meaning in self._refusals().items():
            refusal = OpenApiResponse(ErrorSerializer, meaning)
            bodies[str(status)] = self._get_response_for_code(refusal, str(status))
        return dict(sorted(bodies.items()))

    def _refusals(self) -> dict[int, Any]:
        refusals: dict[int, Any] = {
            400: "A parameter or field is unknown, or its value will not do.",
            401: "The token is missing, unknown or revoked.",
            429: "Too many calls this minute. Wait for `Retry-After` seconds.",
        }
        if "{" in self.path:
            refusals[404] = "There is no such thing."
        if writes(self.view, self.method):
            refusals[403] = "The token is read-only."
        if self.method == "POST":
            refusals[411] = LengthRequiredError.default_detail
            refusals[413] = TooLargeError.default_detail
            refusals[415] = "The body is not JSON."
        return refusals


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = "newsrooms.api.authentication.TokenAuthentication"
    name = "Token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        description = "The word `Token`, a space and your token: `Token itk_…`"
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": description,
        }


class Explained(OpenApiSerializerFieldExtension):
    target_class = "newsrooms.api.serializers.ExplainedField"

    def map_serializer_field(self, auto_schema: AutoSchema, direction: Any) -> dict[str, Any]:
        meanings = self.target.meanings
        listed = "\n".join(f"* `{code}`: {message}" for code, message in meanings.choices)
        code = {"type": "string", "enum": meanings.values, "description": listed}
        properties = {"code": code, "message": {"type": "string"}}
        return {"type": "object", "required": [*properties], "properties": properties}


def with_final_slash(endpoints: list[Any]) -> list[Any]:
    """Leaves out the second spelling of the paths that have one."""
    return [endpoint for endpoint in endpoints if endpoint[0].endswith("/")]
