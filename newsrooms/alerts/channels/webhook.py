"""Standard Webhooks: JSON for a newsroom's own programs, signed so that they can trust it."""

import secrets
from base64 import b64encode
from datetime import timedelta

from django.utils import timezone
from standardwebhooks import Webhook

from newsrooms.alerts.channels.base import Envelope, Transport
from newsrooms.alerts.channels.posting import as_json, post_json, web_host


def new_signing_secret() -> str:
    return f"whsec_{b64encode(secrets.token_bytes(32)).decode()}"


class SignedWebhook(Transport):
    pause = timedelta()

    def check(self, address: str) -> None:
        web_host(address)

    def send(self, envelope: Envelope) -> None:
        message = envelope.message
        body = as_json(
            {
                "type": message.type,
                "timestamp": envelope.first_due_at,
                "title": message.title,
                "text": "\n\n".join(message.paragraphs),
                "link": message.link,
                "data": dict(message.data),
            }
        )
        signed_at = timezone.now()  # the receiver compares it with its own clock
        signer = Webhook(envelope.channel.signing_secret)
        headers = {
            "webhook-id": envelope.delivery_id,
            "webhook-timestamp": str(int(signed_at.timestamp())),
            "webhook-signature": signer.sign(envelope.delivery_id, signed_at, body.decode()),
        }
        post_json(envelope.channel, body, headers)
