from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Model
from django.http import HttpRequest

from newsrooms.people.roles import permissions_of, role_of


class RoleBackend(ModelBackend):
    """Django's own log-in, with the permissions of the user's role."""

    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        # Most names are email addresses, which people write with and without capitals.
        if username and not User.objects.filter(username=username).exists():
            username = username.lower()
        return super().authenticate(request, username, password, **kwargs)

    def get_group_permissions(
        self, user_obj: User | AnonymousUser, obj: Model | None = None
    ) -> set[str]:
        granted = super().get_group_permissions(user_obj, obj)
        if (
            obj is None
            and isinstance(user_obj, User)
            and user_obj.is_active
            and (role := role_of(user_obj))
        ):
            return granted | permissions_of(role)
        return granted
