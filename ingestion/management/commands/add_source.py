import os
import sys
from getpass import getpass
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from ingestion.models import Source
from ingestion.sources import CONNECTORS

TOKEN_VARIABLE = "INTHEKNOW_SOURCE_TOKEN"


class Command(BaseCommand):
    help = "Add a network to collect posts from, or change one that is there."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("network", choices=list(CONNECTORS))
        parser.add_argument("--url", default="", help="use this service instead of the default")
        parser.add_argument(
            "--token",
            default=os.environ.get(TOKEN_VARIABLE),
            help=f"the bearer token (default: ${TOKEN_VARIABLE}, or you are asked for it)",
        )
        parser.add_argument("--daily-post-limit", type=int, metavar="N")

    def handle(
        self, *, network: str, url: str, token: str | None, daily_post_limit: int | None, **_: Any
    ) -> None:
        source = Source.objects.filter(network=network, url=url).first()
        source = source or Source(network=network, url=url)
        source.token = (token or source.token or self._ask_for_token(source)).strip()
        if daily_post_limit is not None:
            source.daily_post_limit = daily_post_limit
        source.is_active = True
        source.start_afresh()
        try:
            source.full_clean()
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        source.save()
        self.stdout.write(f"{source} will collect up to {source.daily_post_limit:,} posts a day.")

    def _ask_for_token(self, source: Source) -> str:
        if not CONNECTORS[source.network].needs_token:
            return ""
        if not sys.stdin.isatty():
            raise CommandError(f"{source} needs a bearer token: set {TOKEN_VARIABLE} or --token.")
        return getpass(f"Bearer token for {source}: ")
