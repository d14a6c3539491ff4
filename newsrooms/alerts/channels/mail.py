"""Email, through Apprise, without anyone having to write an Apprise address."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import Any
from urllib.parse import quote, urlencode

from django.conf import settings

from newsrooms.alerts.channels.base import Envelope
from newsrooms.alerts.channels.errors import SendError
from newsrooms.alerts.channels.plugins import options_of
from newsrooms.alerts.channels.services import AppriseService
from newsrooms.people.mail_settings import sites_server

# In place of an address, so that the channel follows the settings and holds no password.
SITES_SERVER = "site"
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


def _sites_address() -> str:
    if not (server := sites_server()):
        raise SendError("The site no longer has a mail server. Enter one on the channel's page.")
    unless_starttls = "ssl" if server["use_ssl"] else "insecure"
    return mail_address(
        f"{server['host']}:{server['port']}",
        "starttls" if server["use_tls"] else unless_starttls,
        server["username"],
        server["password"],
        settings.DEFAULT_FROM_EMAIL,
    )


def listed_recipients(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").replace(";", " ").split()))


class Mail(AppriseService):
    pause = timedelta()

    def send(self, envelope: Envelope) -> None:
        # The last one may have been taken off the channel, and Apprise would write to the sender.
        if _waiting(envelope):
            super().send(envelope)

    def options(self, envelope: Envelope) -> dict[str, Any]:
        address = envelope.channel.address
        options = options_of(_sites_address() if address == SITES_SERVER else address)
        options["targets"] += _waiting(envelope)
        return options

    def failed_for_some(self, error: SendError, sent: Sequence[str]) -> SendError:
        return replace(error, reached=tuple(line.removeprefix("Sent Email to ") for line in sent))


def _waiting(envelope: Envelope) -> list[str]:
    reached = {one.lower() for one in envelope.reached}
    recipients = listed_recipients(envelope.channel.recipients)
    return [one for one in recipients if one.lower() not in reached]
