"""One set of checks, for the Health page, the home page, `/healthz`, `/metrics` and `doctor`."""

from newsrooms.health.report import troubles

__all__ = ["troubles"]
