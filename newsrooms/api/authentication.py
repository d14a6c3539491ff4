from django.contrib.auth.models import AnonymousUser
from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import BasePermission
from rest_framework.request import Request

from newsrooms.api.models import Token


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token ...`. A token belongs to an integration, not to a user."""

    def authenticate_credentials(self, key: str) -> tuple[AnonymousUser, Token]:
        if token := Token.find(key):
            return AnonymousUser(), token
        raise AuthenticationFailed("This token is unknown or has been deleted.")


class HasToken(BasePermission):
    def has_permission(self, request: Request, view: object) -> bool:
        return isinstance(request.auth, Token)
