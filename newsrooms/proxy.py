"""Believing what our own proxy says about a request, and what nobody else does."""

from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address

from django.conf import settings
from django.http import HttpRequest, HttpResponse

type Handler = Callable[[HttpRequest], HttpResponse]


def trust_only_our_proxy(get_response: Handler) -> Handler:
    """Afterwards REMOTE_ADDR is the client's address, which is what rate limits count by."""

    def middleware(request: HttpRequest) -> HttpResponse:
        forwarded_for = request.META.pop("HTTP_X_FORWARDED_FOR", "")
        peer = _address(request.META.get("REMOTE_ADDR", ""))
        if not (peer and any(peer in network for network in settings.PROXIES)):
            request.META.pop("HTTP_X_FORWARDED_PROTO", None)
        # The proxy adds the last one. Those before it are the client's own words.
        elif client := _address(forwarded_for.rpartition(",")[2]):
            request.META["REMOTE_ADDR"] = str(client)
        return get_response(request)

    return middleware


def _address(text: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(text.strip())
    except ValueError:
        return None
    return (address.ipv4_mapped or address) if isinstance(address, IPv6Address) else address
