"""Reading the site's mail server from the environment. Settings import this."""

import re
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

from django.core.exceptions import ImproperlyConfigured

PORTS = {"smtp": 587, "smtps": 465, "smtp+insecure": 25}
# It does not repeat the address, which has the password in it.
BAD_URL = (
    "INTHEKNOW_MAIL_URL must be like smtp://user:password@smtp.example.org, or start with "
    "smtps:// or smtp+insecure://. Write any / ? # % in the password as %2F %3F %23 %25."
)
BAD_SENDER = "INTHEKNOW_MAIL_FROM must be the address that mail comes from, like desk@example.org."


class MailServer(NamedTuple):
    host: str = ""
    port: int = 0
    username: str = ""
    password: str = ""
    uses_starttls: bool = False
    uses_tls: bool = False
    sender: str = ""


def mail_server(url: str, sender: str) -> MailServer:
    if not url:
        return MailServer()
    try:
        parts = urlsplit(url)
        port = parts.port or PORTS[parts.scheme]
    except (KeyError, ValueError):
        raise ImproperlyConfigured(BAD_URL) from None
    has_more = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in PORTS or not parts.hostname or has_more:
        raise ImproperlyConfigured(BAD_URL)
    username, password = unquote(parts.username or ""), unquote(parts.password or "")
    if not re.fullmatch(r"[^\s@<>,;]+@[^\s@<>,;]+", sender := sender or username):
        raise ImproperlyConfigured(BAD_SENDER)
    security = (parts.scheme == "smtp", parts.scheme == "smtps")
    return MailServer(parts.hostname, port, username, password, *security, sender)
