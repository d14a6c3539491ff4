"""Posting JSON to a channel's address."""

import json
from collections.abc import Mapping
from urllib.parse import urlsplit

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from ingestion.base.http import FetchError, Request, fetch
from ingestion.text.urls import is_web_url
from newsrooms.alerts.channels.base import ANSWER_SECONDS, AddressError
from newsrooms.alerts.channels.errors import connection_error, http_error
from newsrooms.alerts.models import Channel


def web_host(address: str) -> str:
    if not is_web_url(address):
        raise AddressError("Paste the whole address, which starts with https://.")
    return urlsplit(address).hostname or ""


def as_json(value: object) -> bytes:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False).encode()


def post_json(channel: Channel, body: bytes, headers: Mapping[str, str] | None = None) -> None:
    request = Request(
        channel.address,
        trusted_host=web_host(channel.address) if channel.may_be_private else None,
        headers={"Content-Type": "application/json", **(headers or {})},
        seconds=ANSWER_SECONDS,
        body=body,
    )
    try:
        reply = fetch(request)
    except FetchError as error:
        raise connection_error(str(error)) from None
    if not 200 <= reply.status < 300:
        raise http_error(reply.status, reply.retry_after(timezone.now()))
