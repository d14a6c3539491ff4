"""Sending through Apprise."""

import logging
import re
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from apprise import Apprise, NotifyBase, NotifyFormat

from ingestion.text.plain import one_line, storable
from newsrooms.alerts.channels.base import Envelope, Transport, clipped
from newsrooms.alerts.channels.errors import SendError, connection_error, http_error, smtp_error
from newsrooms.alerts.channels.guard import public_networks_only
from newsrooms.alerts.channels.plugins import LITERAL_SCHEMES, options_of, plugin_for
from newsrooms.alerts.messages import Message

MOST_SECONDS = 60  # for all of a message's recipients, well within the channel's lease
LONGEST_TITLE = 250
DELIVERY_HEADER = "X-InTheKnow-Delivery"
MAIL_SCHEMES = ("mailto", "mailtos")
BREAK = "\N{ZERO WIDTH SPACE}"
# No one way of escaping suits every chat service, so mentions, tags and links are broken up.
DEFUSED = str.maketrans({"<": "‹", ">": "›", "@": f"@{BREAK}", "[": "［", "]": "］"})

# Apprise gives the cause of a failure only in its log.
HTTP_STATUS = re.compile(r"error=([345]\d\d)\b")
SMTP_CODE = re.compile(r"^Socket Exception: .*?\(([45]\d\d), b?['\"]", re.MULTILINE)


class AppriseService(Transport):
    def check(self, address: str) -> None:
        plugin_for(options_of(address))

    def options(self, envelope: Envelope) -> dict[str, Any]:
        return options_of(envelope.channel.address)

    def send(self, envelope: Envelope) -> None:
        options = self.options(envelope)
        options["headers"] = {**options.get("headers", {}), DELIVERY_HEADER: envelope.delivery_id}
        if options["schema"] in MAIL_SCHEMES:
            options["format"] = NotifyFormat.TEXT
        title, body = _worded(envelope.message, options["schema"])
        with nullcontext() if envelope.channel.may_be_private else public_networks_only():
            self._notify(plugin_for(options), title, body or title)

    def failed_for_some(self, error: SendError, sent: Sequence[str]) -> SendError:
        """Given the log's lines on who got it. Another attempt would send it to them again."""
        return replace(error, is_permanent=True)

    def _notify(self, plugin: NotifyBase, title: str, body: str) -> None:
        with Apprise(plugin).notify(
            body,
            title,
            body_format=NotifyFormat.TEXT,
            timeout=MOST_SECONDS,
            log_level=logging.DEBUG,
        ) as result:
            if result and not result.timeout_count:
                return
            log = [entry.message for entry in result.logs()]
            error = connection_error("timed out") if result.timeout_count else _failure(log)
        if sent := [line for line in log if line.startswith("Sent ")]:
            error.reason = f"Only some recipients got it. {error}"
            raise self.failed_for_some(error, sent)
        raise error


def _worded(message: Message, scheme: str) -> tuple[str, str]:
    # A mail program would decode =?utf-8?q?...?= in a subject, line breaks and all.
    title = clipped(one_line(message.title).replace("=?", f"={BREAK}?"), LONGEST_TITLE)
    text = storable("\n\n".join(message.paragraphs))
    if scheme not in LITERAL_SCHEMES:
        title, text = title.translate(DEFUSED), text.translate(DEFUSED)
    # Apprise cuts off whatever is past a service's limit, which must not be the link.
    parts = [text, message.link] if scheme in MAIL_SCHEMES else [message.link, text]
    return title, "\n\n".join(filter(None, parts))


def _failure(log: list[str]) -> SendError:
    # The other lines may quote the message, whose words must not be taken for a cause.
    complaints = "\n".join(line for line in log if line.startswith(("Failed", "Socket Exception")))
    if status := HTTP_STATUS.search(complaints):
        return http_error(int(status[1]))
    if codes := SMTP_CODE.findall(complaints):
        return smtp_error(int(min(codes)))  # one recipient who is put off is worth another attempt
    return connection_error(complaints)
