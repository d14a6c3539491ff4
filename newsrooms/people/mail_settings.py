"""Reading the site's mail server from the environment. Settings import this."""

import re
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 587, "smtps": 465, "smtp+insecure": 25}
TIMEOUT_SECONDS = 10
# It does not repeat the address, which has the password in it.
BAD_URL = (
    "INTHEKNOW_MAIL_URL must be like smtp://user:password@smtp.example.org, or start with "
    "smtps:// or smtp+insecure://. Write any / ? # % in the password as %2F %3F %23 %25."
)
BAD_SENDER = "INTHEKNOW_MAIL_FROM must be the address that mail comes from, like desk@example.org."


def sites_server() -> dict[str, Any]:
    """The options of Django's SMTP backend. There are none if the site has no mail server."""
    options: dict[str, Any] = settings.MAILERS["default"].get("OPTIONS", {})
    return options


def mail_server(url: str, sender: str) -> tuple[dict[str, Any], str]:
    """Those options, and the address that mail comes from."""
    if not url:
        return {}, ""
    try:
        parts = urlsplit(url)
        port = parts.port or PORTS[parts.scheme]
    except KeyError, ValueError:
        raise ImproperlyConfigured(BAD_URL) from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in PORTS or not parts.hostname or has_more:
        raise ImproperlyConfigured(BAD_URL)
    username, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not re.fullmatch(r"[^\s@<>,;]+@[^\s@<>,;]+", sender := sender or username):
        raise ImproperlyConfigured(BAD_SENDER)
    options = {
        "host": parts.hostname,
        "port": port,
        "username": username,
        "password": password,
        "use_tls": parts.scheme == "smtp",  # Django's name for STARTTLS
        "use_ssl": parts.scheme == "smtps",
        "timeout": TIMEOUT_SECONDS,
    }
    return options, sender
