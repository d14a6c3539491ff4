"""Keeping out, after a restore, whoever has been shut out since the backup was made."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Self

from django.contrib.auth.models import User
from django.db import connection

from newsrooms.api.models import Token


@dataclass(frozen=True)
class ShutOut:
    users: set[tuple[int, datetime]]  # with when they joined, as another newsroom has the same ids
    tokens: dict[str, datetime | None]

    @classmethod
    def read(cls) -> Self:
        """From a database that may be of an earlier release, or not a newsroom's at all."""
        if Token._meta.db_table not in connection.introspection.table_names():
            return cls(set(), {})
        users = User.objects.filter(is_active=False).values_list("pk", "date_joined")
        tokens = Token.objects.exclude(revoked_at=None).values_list("digest", "revoked_at")
        return cls(set(users), dict(tokens))

    def apply(self) -> Iterator[str]:
        for user in User.objects.filter(is_active=True):
            if (user.pk, user.date_joined) in self.users:
                User.objects.filter(pk=user.pk).update(is_active=False)
                yield f"The user {user} stays turned off."
        for token in Token.objects.filter(digest__in=self.tokens, revoked_at=None):
            Token.objects.filter(pk=token.pk).update(revoked_at=self.tokens[token.digest])
            yield f"The token {token} stays revoked."
