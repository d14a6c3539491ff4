"""Keeping Apprise off private networks.

Its plugins open their own connections, to hosts that the address does not always name. Python's
audit hook sees where each one really goes, after any look-up in DNS.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

from ingestion.base.http import is_public
from newsrooms.alerts.channels.errors import PRIVATE, SendError

_refusals: ContextVar[list[object] | None] = ContextVar("refusals", default=None)


@contextmanager
def public_networks_only() -> Iterator[None]:
    _install_hook()
    refusals: list[object] = []
    token = _refusals.set(refusals)
    try:
        yield
    except SendError:
        if refusals:  # Apprise reports it as one more failed connection
            raise SendError(PRIVATE, is_permanent=True) from None
        raise
    finally:
        _refusals.reset(token)


@cache
def _install_hook() -> None:
    sys.addaudithook(_check_connection)


def _check_connection(event: str, details: tuple[Any, ...]) -> None:
    if event == "socket.connect" and (refusals := _refusals.get()) is not None:
        destination = details[1]
        if not (isinstance(destination, tuple) and is_public(destination[0])):
            refusals.append(destination)
            raise PermissionError(PRIVATE)
