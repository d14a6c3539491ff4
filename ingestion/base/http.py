"""The one client that fetches and posts, within limits on time, size and destination."""

import asyncio
import ipaddress
import ssl
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import aclosing, suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import httpx

from ingestion.base.turns import turn_at
from ingestion.text.dates import parse_instant

USER_AGENT = "InTheKnow/0.1 (self-hosted newsroom feed reader)"
MOST_REDIRECTS = 5
MOST_BYTES = 10_000_000  # after decompression
MOST_SECONDS = 30.0  # for the whole exchange, redirects included
LONGEST_RETRY_AFTER = timedelta(days=1)


class FetchError(Exception):
    """No usable answer came. The message is fit to show to staff."""


@dataclass(frozen=True)
class Request:
    url: str
    # The host an administrator entered: the only one that may be on a private network.
    trusted_host: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    seconds: float = MOST_SECONDS
    # Ask only where the address leads: the first answer is given as it is, without its body.
    peek: bool = False
    # Makes it a POST, which follows no redirect and whose answer comes without its body.
    body: bytes | None = None


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: bytes
    moved_permanently: bool

    def retry_after(self, now: datetime) -> timedelta:
        header = self.headers.get("Retry-After", "")
        with suppress(ValueError, OverflowError):
            is_seconds = header.isdigit()
            wait = timedelta(seconds=int(header)) if is_seconds else parse_instant(header) - now
            return min(wait, LONGEST_RETRY_AFTER)
        return timedelta()


def fetch(request: Request) -> Reply:
    """Waits for a turn at the host, and only then starts the request's time."""
    try:
        with turn_at(httpx.URL(request.url).netloc.decode()):
            # Only an event loop can put one deadline on a server that trickles its bytes.
            return asyncio.run(asyncio.wait_for(_exchange(request), request.seconds))
    except TimeoutError:
        raise FetchError(f"No complete answer within {request.seconds:g} seconds.") from None
    except FetchError:
        raise
    except Exception as error:  # a bad redirect surfaces as anything from any layer below httpx
        cause = error.exceptions[0] if isinstance(error, ExceptionGroup) else error
        raise FetchError(f"Could not fetch it: {str(cause) or type(cause).__name__}") from error


def fetch_each[Key](
    requests: Iterable[tuple[Key, Request]], at_once: int
) -> Iterator[tuple[Key, Reply | FetchError]]:
    """Fetch concurrently and give each outcome as it arrives, so a slow server delays no other."""
    for (key, _), outcome in each_at_once(lambda pair: _outcome(pair[1]), requests, at_once):
        yield key, outcome.result()


def each_at_once[Key, Result](
    work: Callable[[Key], Result], keys: Iterable[Key], at_once: int
) -> Iterator[tuple[Key, Future[Result]]]:
    """The same for work that takes more than one request."""
    with ThreadPoolExecutor(at_once) as pool:
        started = {pool.submit(work, key): key for key in keys}
        for future in as_completed(started):
            yield started.pop(future), future


def _outcome(request: Request) -> Reply | FetchError:
    try:
        return fetch(request)
    except FetchError as error:
        return error


async def _exchange(request: Request) -> Reply:
    headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip", **request.headers}
    guard = {"trace": _PrivateNetworkGuard(request.trusted_host)}
    # No proxy from the environment: the guard has to see the real destination.
    async with httpx.AsyncClient(verify=_tls(), timeout=None, trust_env=False) as client:
        method = "GET" if request.body is None else "POST"
        hop = client.build_request(
            method, request.url, content=request.body, headers=headers, extensions=guard
        )
        stops_at_first = request.peek or method == "POST"
        redirects: list[int] = []
        while len(redirects) <= MOST_REDIRECTS:
            async with aclosing(await client.send(hop, stream=True)) as response:
                if response.next_request is None or stops_at_first:
                    has_body = response.is_success and not stops_at_first
                    return Reply(
                        url=str(response.url.copy_with(userinfo=b"")),
                        status=response.status_code,
                        headers=response.headers,
                        body=await _read(response) if has_body else b"",
                        moved_permanently=bool(redirects) and set(redirects) <= {301, 308},
                    )
            redirects.append(response.status_code)
            hop = response.next_request
    raise FetchError(f"More than {MOST_REDIRECTS} redirects.")


async def _read(response: httpx.Response) -> bytes:
    # Layered compression could unpack one network chunk into gigabytes before it is measured.
    if "," in response.headers.get("Content-Encoding", ""):
        raise FetchError("The answer is compressed more than once.")
    body = bytearray()
    async for chunk in response.aiter_bytes():
        body += chunk
        if len(body) > MOST_BYTES:
            raise FetchError(f"The answer is larger than {MOST_BYTES // 1_000_000} MB.")
    return bytes(body)


@dataclass
class _PrivateNetworkGuard:
    """Checks a host before connecting, and the peer afterwards in case DNS changed its answer."""

    trusted_host: str | None
    host: str = ""

    async def __call__(self, event: str, details: dict[str, Any]) -> None:
        if event == "connection.connect_tcp.started":
            self.host = details["host"]
            for *_, address in await asyncio.get_running_loop().getaddrinfo(self.host, None):
                self.check(str(address[0]))
        elif event == "connection.connect_tcp.complete":
            self.check(details["return_value"].get_extra_info("server_addr")[0])

    def check(self, address: str) -> None:
        if self.host != self.trusted_host and not is_public(address):
            raise FetchError(f"{self.host} is on a private network, so it was not fetched.")


def is_public(address: str) -> bool:
    return ipaddress.ip_address(address).is_global


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()
