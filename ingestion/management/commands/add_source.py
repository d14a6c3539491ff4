import os
import sys
from argparse import BooleanOptionalAction
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from ingestion.collecting.editing import save_source
from ingestion.models import Source
from ingestion.sources import CONNECTORS

# Each option, and the network that it is for.
OWN_OPTIONS = {"profiles_url": "bluesky", "daily_post_limit": "x", "search_only": "x"}


class Command(BaseCommand):
    help = "Add a network to collect posts from, or change one that is there."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("network", choices=list(CONNECTORS))
        parser.add_argument(
            "--url", default="", help="the Mastodon server, or a service instead of the default"
        )
        parser.add_argument(
            "--token",
            help="default: $INTHEKNOW_X_TOKEN or $INTHEKNOW_MASTODON_TOKEN",
        )
        parser.add_argument("--profiles-url", help="Bluesky: where to look up handles")
        parser.add_argument("--daily-post-limit", type=int, metavar="N", help="X: the budget")
        parser.add_argument(
            "--search-only", action=BooleanOptionalAction, help="X: for a plan without the stream"
        )

    def handle(self, *, network: str, url: str, token: str | None, **options: Any) -> None:
        url = url.strip().rstrip("/")
        source = Source.objects.filter(network=network, url=url).first()
        source = source or Source(network=network, url=url)
        for name, owner in OWN_OPTIONS.items():
            if options[name] is not None:
                if network != owner:
                    raise CommandError(f"--{name.replace('_', '-')} is only for {owner}.")
                setattr(source, name, options[name])
        if source.kind.takes_token:
            token = token or os.environ.get(_token_variable(source)) or source.token
            source.token = (token or self._ask_for_token(source)).strip()
        source.is_active = True
        try:
            source.full_clean()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        save_source(source)
        limit = source.daily_post_limit
        budget = f" up to {limit:,} posts ({source.in_dollars(limit)}) a day"
        self.stdout.write(
            f"{source} will collect{budget if source.kind.is_paid else ', for free'}."
        )

    def _ask_for_token(self, source: Source) -> str:
        if not source.kind.needs_token:
            return ""
        if not sys.stdin.isatty():
            raise CommandError(
                f"{source} needs a bearer token: set {_token_variable(source)} or --token."
            )
        return getpass(f"Bearer token for {source}: ")


def _token_variable(source: Source) -> str:
    """One for each network, so that one network's token is never sent to another."""
    return f"INTHEKNOW_{source.network.upper()}_TOKEN"
