"""Slack's incoming webhooks.

Posted directly, because Apprise does not pass on Retry-After.
"""

import re
from html import escape
from typing import Any
from urllib.parse import urlsplit

from ingestion.text.plain import one_line
from newsrooms.alerts.channels.base import LINK_LABEL, AddressError, Envelope, Transport, clipped
from newsrooms.alerts.channels.posting import as_json, post_json, web_host

LONGEST_HEADER = 150
LONGEST_SECTION = 3000
MOST_PARAGRAPHS = 48  # of 50 blocks, with the title and the link
CUT_ENTITY = re.compile(r"&[a-z]*(?=…\Z)")


class Slack(Transport):
    def check(self, address: str) -> None:
        host = web_host(address)
        is_hook = host.startswith("hooks.") and urlsplit(address).path.startswith("/services/")
        # Any other host may be a relay.
        if f".{host}".endswith(".slack.com") and not is_hook:
            raise AddressError(
                "That is not an incoming webhook. In Slack, add one for the channel and paste its "
                "address, which starts with https://hooks.slack.com/services/."
            )

    def send(self, envelope: Envelope) -> None:
        message = envelope.message
        title = _escaped(one_line(message.title), LONGEST_SECTION)
        paragraphs = [text for text in message.paragraphs if text.strip()][:MOST_PARAGRAPHS]
        blocks = [
            _plain("header" if len(title) <= LONGEST_HEADER else "section", title),
            *(_plain("section", _escaped(text, LONGEST_SECTION)) for text in paragraphs),
        ]
        if message.link:
            link = f"<{escape(message.link, quote=False)}|{LINK_LABEL}>"
            blocks.append({"type": "section", "text": {"type": "mrkdwn", "text": link}})
        switches = dict.fromkeys(["mrkdwn", "link_names", "unfurl_links", "unfurl_media"], False)
        post_json(envelope.channel, as_json({"text": title, "blocks": blocks, **switches}))


def _plain(block_type: str, text: str) -> dict[str, Any]:
    return {"type": block_type, "text": {"type": "plain_text", "text": text, "emoji": False}}


def _escaped(text: str, length: int) -> str:
    return CUT_ENTITY.sub("", clipped(escape(text, quote=False), length))
