from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from ingestion.feeds.editing import save_feed
from ingestion.models import Feed, Outlet
from ingestion.models.validators import validate_web_url


class Command(BaseCommand):
    help = "Add an RSS or Atom feed, which is then polled at once. Safe to repeat."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url")
        parser.add_argument("--outlet", help="the outlet's name (default: the feed's site)")
        parser.add_argument("--rival", action="store_true", help="the outlet is not ours")

    @transaction.atomic
    def handle(self, *, url: str, outlet: str | None, rival: bool, **options: Any) -> None:
        url = url.strip()
        feed = Feed.objects.filter(url=url).first() or Feed(url=url)
        verb = "Kept" if feed.pk else "Added"
        try:
            validate_web_url(url)
            if outlet:
                Outlet(name=outlet).clean_fields()
                feed.outlet = Outlet.objects.get_or_create(name=outlet)[0]
            elif not feed.pk:
                feed.outlet = Outlet.of_site(url)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from None
        if rival:
            if feed.outlet.is_ours and not outlet and feed.outlet.feeds.exclude(url=url).exists():
                raise CommandError(
                    f"This site has feeds of {feed.outlet}, which is ours. "
                    "Name the rival with --outlet."
                )
            Outlet.objects.filter(pk=feed.outlet_id).update(is_ours=False)
        feed.is_active = True
        save_feed(feed)
        self.stdout.write(f"{verb} {feed.url_without_password} as a feed of {feed.outlet}.")
