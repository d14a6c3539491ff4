"""JSON over HTTP and WebSockets, for the networks that need no client library."""

import json
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

from websockets import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ingestion.base.http import USER_AGENT, FetchError, Request, fetch, is_public
from ingestion.sources.base import Backoff, SourceError
from ingestion.text.dates import parse_instant
from ingestion.text.plain import one_line, shorten

ANSWER_SECONDS = 15
LARGEST_MESSAGE = 16_000_000  # a 1 MB record, however it is escaped
CLOSE_NOTICED_SECONDS = 0.2

AFTER_BREAK = Backoff(0.25, 60)
AFTER_HTTP_ERROR = Backoff(5, 320)
LONGEST_RATE_LIMIT_SECONDS = 900


class StatusError(SourceError):
    def __init__(self, host: str, status: int, body: bytes, headers: Mapping[str, str]) -> None:
        detail = shorten(one_line(body[:1000].decode(errors="replace")), 200)
        backoff = _after_rate_limit(headers) if status == 429 else AFTER_HTTP_ERROR
        super().__init__(f"{host} answered {status}. {detail}".strip(), backoff)
        self.status = status


def origin(url: str, *, for_socket: bool = False) -> str:
    """The scheme and host of a service, which people write for either HTTP or WebSockets."""
    parts = urlsplit(url)
    secure = "s" if parts.scheme in ("https", "wss") else ""
    return f"{'ws' if for_socket else 'http'}{secure}://{parts.netloc}"


def get_json(url: str, headers: Mapping[str, str]) -> Any:
    """From a host that an administrator entered."""
    host = urlsplit(url).hostname or ""
    try:
        reply = fetch(Request(url, host, headers, ANSWER_SECONDS))
        if reply.status != 200:
            raise StatusError(host, reply.status, reply.body, reply.headers)
        return json.loads(reply.body)
    except FetchError as error:
        raise SourceError(f"{host}: {error}", AFTER_HTTP_ERROR) from error
    except ValueError, RecursionError:
        raise SourceError(f"{host} did not answer in JSON.", AFTER_HTTP_ERROR) from None


@contextmanager
def open_socket(
    url: str, trusted_url: str, headers: Mapping[str, str]
) -> Iterator[ClientConnection]:
    """Only the host of `trusted_url` may be on a private network."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    try:
        port = parts.port or (443 if parts.scheme == "wss" else 80)
        # Connecting here, rather than in the library, also rules out redirects and proxies.
        tcp = _connect(host, port, is_trusted=host == urlsplit(trusted_url).hostname)
        connection = connect(
            url,
            sock=tcp,
            additional_headers=headers,
            user_agent_header=USER_AGENT,
            open_timeout=ANSWER_SECONDS,
            close_timeout=1,
            max_size=LARGEST_MESSAGE,
            max_queue=256,
        )
    except InvalidStatus as error:
        answer = error.response
        named = {name.lower(): value for name, value in answer.headers.raw_items()}
        raise StatusError(host, answer.status_code, bytes(answer.body), named) from None
    except (OSError, ValueError, WebSocketException) as error:
        raise SourceError(f"Could not connect to {host}: {error}", AFTER_BREAK) from error
    with connection:
        yield connection


def messages(connection: ClientConnection, closed: threading.Event) -> Iterator[dict[str, Any]]:
    """Each message until `closed` is set. One that is not a JSON object is given as {}."""
    while not closed.is_set():
        try:
            message = json.loads(connection.recv(CLOSE_NOTICED_SECONDS, decode=False))
        except TimeoutError:
            continue
        except ConnectionClosed as error:
            raise SourceError(f"The stream was closed: {error}", AFTER_BREAK) from error
        except ValueError, RecursionError:
            message = {}
        yield message if isinstance(message, dict) else {}


def _connect(host: str, port: int, *, is_trusted: bool) -> socket.socket:
    if not is_trusted:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port)]
        if not all(map(is_public, addresses)):
            raise ValueError("it is on a private network")
        host = addresses[0]  # the one that was checked, whatever DNS says next
    tcp = socket.create_connection((host, port), ANSWER_SECONDS)
    tcp.settimeout(None)
    return tcp


def _after_rate_limit(headers: Mapping[str, str]) -> Backoff:
    try:
        reset = parse_instant(headers.get("x-ratelimit-reset", ""))
        seconds = (reset - datetime.now(UTC)).total_seconds()
    except ValueError:
        seconds = 60
    return Backoff(min(max(seconds, 1), LONGEST_RATE_LIMIT_SECONDS), LONGEST_RATE_LIMIT_SECONDS)
