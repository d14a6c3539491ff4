"""Links that work from outside, as those in messages must."""

from django.conf import settings


def public_link(path: str) -> str:
    return f"{settings.PUBLIC_URL}/{path.lstrip('/')}"
