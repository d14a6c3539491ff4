"""Email, through Apprise, without anyone having to write an Apprise address."""

from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlencode

from newsrooms.alerts.channels.base import Envelope
from newsrooms.alerts.channels.services import AppriseService

SECURITY = {
    "starttls": "STARTTLS (port 587)",
    "ssl": "TLS (port 465)",
    "insecure": "None (port 25)",
}


def mail_address(server: str, security: str, username: str, password: str, sender: str) -> str:
    """The server is a host, with or without a port."""
    login = f"{quote(username, safe='')}:{quote(password, safe='')}@" if username else ""
    # Without `smtp`, Apprise takes the host for a mail provider's domain and guesses its server.
    options = {"smtp": server.partition(":")[0], "mode": security, "from": sender}
    return f"mailto://{login}{server}?{urlencode(options, quote_via=quote)}"


def listed_recipients(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").replace(";", " ").split()))


class Mail(AppriseService):
    pause = timedelta()

    def options(self, envelope: Envelope) -> dict[str, Any]:
        options = super().options(envelope)
        options["targets"] += listed_recipients(envelope.channel.recipients)
        return options
