"""Counting each token's calls in its own row, so every web process shares the count."""

from django.conf import settings
from django.db import connection
from django.utils import timezone
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from newsrooms.api.models import Token

# One statement, so calls at the same moment all count. A count is not worth waiting for the disk.
COUNT_CALL = """
    UPDATE api_token
    SET calls = %(cost)s + CASE WHEN last_used_at >= %(minute)s THEN calls ELSE 0 END,
        last_used_at = %(now)s
    WHERE id = %(id)s
    RETURNING calls, set_config('synchronous_commit', 'off', true)
"""


class TokenThrottle(BaseThrottle):
    def allow_request(self, request: Request, view: object) -> bool:
        assert isinstance(request.auth, Token)
        self.now = timezone.now()
        call = {
            "id": request.auth.pk,
            "cost": getattr(view, "cost", 1),
            "now": self.now,
            "minute": self.now.replace(second=0, microsecond=0),
        }
        with connection.cursor() as cursor:
            cursor.execute(COUNT_CALL, call)
            return any(calls <= settings.API_CALLS_A_MINUTE for calls, _ in cursor.fetchall())

    def wait(self) -> int:
        return 60 - self.now.second
