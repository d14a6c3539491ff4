"""Microsoft Teams, by a Workflows address.

Posted directly, because the card of Apprise is Markdown and stops at 1,000 characters.
"""

from typing import Any

from ingestion.text.plain import one_line
from newsrooms.alerts.channels.base import LINK_LABEL, AddressError, Envelope, Transport, clipped
from newsrooms.alerts.channels.posting import as_json, post_json, web_host

MOST_BYTES_OF_TEXT = 20_000  # Teams takes about 28 KB, with what the workflow adds
LONGEST_LINE = 2000
NOT_WORKFLOWS = (".office.com", ".teams.microsoft.com", ".teams.cloud.microsoft")


class Teams(Transport):
    def check(self, address: str) -> None:
        if f".{web_host(address)}".endswith(NOT_WORKFLOWS):
            raise AddressError(
                "That is a link to a channel, or a retired Office 365 connector. In Teams, add a "
                "workflow that posts to the channel when a webhook request is received, and paste "
                "its address."
            )

    def send(self, envelope: Envelope) -> None:
        message = envelope.message
        lines = [_line(one_line(message.title), "None", weight="Bolder", size="Medium")]
        for paragraph in message.paragraphs:
            for number, text in enumerate(filter(str.strip, paragraph.splitlines())):
                lines.append(_line(text, "None" if number else "Medium"))
        link = {"type": "Action.OpenUrl", "title": LINK_LABEL, "url": message.link}
        card = {
            "$schema": "http://adaptivecards.io/schemas/adaptive-card.json",
            "type": "AdaptiveCard",
            "version": "1.4",
            "body": _those_that_fit(lines),
            "actions": [link] if message.link else [],
            "msteams": {"width": "Full"},
        }
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        post_json(envelope.channel, as_json({"type": "message", "attachments": [attachment]}))


def _line(text: str, spacing: str, **style: str) -> dict[str, Any]:
    # A TextRun, unlike a TextBlock, is not read as Markdown.
    run = {"type": "TextRun", "text": clipped(text, LONGEST_LINE), **style}
    return {"type": "RichTextBlock", "spacing": spacing, "inlines": [run]}


def _those_that_fit(lines: list[dict[str, Any]]) -> list[dict[str, Any]]:
    size = 0
    for number, line in enumerate(lines):
        size += len(as_json(line))
        if size > MOST_BYTES_OF_TEXT:
            return [*lines[:number], _line("…", "None")]
    return lines
