from django.contrib.auth.models import AnonymousUser
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from newsrooms.api.models import Token


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token ...`. A token belongs to an integration, not to a user."""

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Token]:
        if token := Token.find(key):
            return AnonymousUser(), token
        raise AuthenticationFailed("This token is unknown or has been revoked.")


class HasToken(BasePermission):
    message = "This token is read-only. Make one that can write: create_token NAME --write."
    code = "read_only"

    def has_permission(self, request: Request, view: object) -> bool:
        token = request.auth
        return isinstance(token, Token) and (token.can_write or not writes(view, request.method))


def writes(view: object, method: str | None) -> bool:
    """Whether the view has such a call, and has not said that it stores nothing."""
    is_handled = hasattr(view, str(method).lower())
    return is_handled and method not in SAFE_METHODS and not getattr(view, "only_reads", False)
