"""What django-axes counts wrong passwords by: one name at one address."""

from datetime import datetime
from ipaddress import IPv6Address, IPv6Network, ip_address
from typing import Any

from axes.models import AccessAttempt
from axes.utils import reset
from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, Sum
from django.db.models.functions import Lower
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    text = request.META.get("REMOTE_ADDR", "")  # behind a proxy too: see newsrooms.proxy
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address):  # of which one connection has a whole /64
        return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False)[0])
    return str(address)


def name_tried(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    return str((credentials or request.POST).get("username") or "").lower()


def is_locked_out(now: datetime) -> Exists:
    """Of a user, in a query: whether they cannot log in from some address."""
    attempts = AccessAttempt.objects.filter(
        username=Lower(OuterRef("username")), attempt_time__gte=now - settings.AXES_COOLOFF_TIME
    )
    by_address = attempts.values("ip_address").annotate(failures=Sum("failures_since_start"))
    return Exists(by_address.filter(failures__gte=settings.AXES_FAILURE_LIMIT))


def unlock(user: User) -> None:
    reset(username=user.username.lower())
