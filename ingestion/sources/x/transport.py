"""The requests adapter under tweepy, which has a fixed host, no time-outs and no error policy."""

import time
from contextlib import suppress
from typing import Any

from requests import PreparedRequest, RequestException, Response
from requests.adapters import HTTPAdapter
from requests.utils import get_environ_proxies

from ingestion.sources.base import Backoff, SourceError
from ingestion.text.plain import one_line, shorten

TWEEPY_URL = "https://api.twitter.com"
DEFAULT_URL = "https://api.x.com"

CONNECT_SECONDS = 10
SILENT_SECONDS = 30  # X sends a keep-alive every 20

# The waits that X's guide to disconnections asks for.
AFTER_NETWORK_ERROR = Backoff(0, 16, step_seconds=0.25)
AFTER_HTTP_ERROR = Backoff(5, 320)
AFTER_RATE_LIMIT = Backoff(60, 960)
AFTER_MONTHLY_CAP = Backoff(3600, 3600)

REFUSALS = {
    401: "X did not accept the bearer token. Enter a new one.",
    402: "The X account has run out of credits. Add some, then save this source again.",
    403: "This X app's plan does not allow that.",
}
NO_STREAM = "This X app's plan does not include the filtered stream. Turn on “search only”."


class BadRequestError(SourceError):
    pass


class XTransport(HTTPAdapter):
    def __init__(self, url: str) -> None:
        super().__init__()
        self.url = url.rstrip("/") or DEFAULT_URL
        self.stream: Response | None = None

    def send(self, request: PreparedRequest, *args: Any, **options: Any) -> Response:
        request.url = self.url + str(request.url).removeprefix(TWEEPY_URL)
        # tweepy chose its proxies for its own host.
        options["proxies"] = get_environ_proxies(request.url)
        options["timeout"] = (CONNECT_SECONDS, SILENT_SECONDS)
        try:
            response = super().send(request, *args, **options)
            if response.status_code >= 300:
                raise _failure(response, is_stream="/search/stream" in request.url)
        except RequestException as error:
            raise SourceError(f"Could not reach X: {error}", AFTER_NETWORK_ERROR) from error
        if options.get("stream"):
            self.stream = response
        return response

    def interrupt(self) -> None:
        """Wake the thread that is blocked reading the stream."""
        if self.stream is not None:
            with suppress(OSError, RuntimeError, ValueError):  # it has closed by itself
                self.stream.raw.shutdown()


def _failure(response: Response, *, is_stream: bool) -> SourceError:
    status = response.status_code
    if status in REFUSALS:
        cause = NO_STREAM if status == 403 and is_stream else REFUSALS[status]
        return SourceError(f"{cause} (HTTP {status})", None)
    if "usage-capped" in response.text:
        return SourceError("The X app has reached its monthly cap on posts.", AFTER_MONTHLY_CAP)
    backoff = _after_rate_limit(response) if status == 429 else AFTER_HTTP_ERROR
    kind = BadRequestError if status == 400 else SourceError
    return kind(f"X answered {status}: {shorten(one_line(response.text), 300)}", backoff)


def _after_rate_limit(response: Response) -> Backoff:
    first, longest = AFTER_RATE_LIMIT.first_seconds, AFTER_RATE_LIMIT.longest_seconds
    reset = response.headers.get("x-rate-limit-reset", "")
    if reset.isdecimal() and response.headers.get("x-rate-limit-remaining", "0") == "0":
        first = max(first, float(reset) - time.time())
    return Backoff(first, longest)
