from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction
from django.utils import timezone

from ingestion.base.http import MOST_BYTES
from ingestion.feeds.addresses import full_addresses
from ingestion.feeds.checking import check_address
from ingestion.feeds.editing import add_feed
from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.lists import import_list
from ingestion.feeds.opml import BadListError
from ingestion.feeds.reading import IsAListError
from ingestion.models import Outlet


class Command(BaseCommand):
    help = "Add a feed, a home page's feed, or the feeds of an OPML list. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", metavar="URL_OR_OPML", help="an address, or an OPML file")
        parser.add_argument("--outlet", help="the outlet's name (default: from the feed's site)")
        parser.add_argument("--rival", action="store_true", help="the outlet is not ours")

    @transaction.atomic
    def handle(self, *, url: str, outlet: str | None, rival: bool, **options: Any) -> None:
        try:
            if outlet := outlet and outlet.strip():
                Outlet(name=outlet).clean_fields()
            self._add(url, Outlet.named(outlet) if outlet else None, rival)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        except (NotAFeedError, BadListError) as error:
            raise CommandError(error) from None

    def _add(self, typed: str, outlet: Outlet | None, rival: bool) -> None:
        if (content := _file_content(typed)) is not None:
            return self._import(content, outlet, rival)
        try:
            checked = check_address(typed, timezone.now())
        except IsAListError as found:
            return self._import(found.content, outlet, rival, downloaded_from=found.url)
        feed, is_new = add_feed(checked, outlet, rival=rival)
        verb = "Added" if is_new else "Kept"
        whose = f"{feed.outlet}{'' if feed.outlet.is_ours else ', a rival'}"
        self.stdout.write(f"{verb} {feed.url_without_password} as a feed of {whose}.")
        if checked.note:
            (self.stderr if checked.trouble else self.stdout).write(checked.note)
        return None

    def _import(
        self, content: bytes, outlet: Outlet | None, rival: bool, downloaded_from: str = ""
    ) -> None:
        imported = import_list(content, outlet, rival=rival, downloaded_from=downloaded_from)
        for note in imported.notes:
            self.stderr.write(note)
        self.stdout.write(str(imported))


def _file_content(typed: str) -> bytes | None:
    """None if it is to be taken as an address."""
    if "://" in typed:
        return None
    try:
        with Path(typed).open("rb") as file:
            return file.read(MOST_BYTES + 1)
    except OSError as error:
        if full_addresses(typed):
            return None
        raise CommandError(
            f"This is neither a web address nor a file that can be read: {error.strerror}."
        ) from None
