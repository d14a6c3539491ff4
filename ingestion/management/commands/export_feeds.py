from typing import Any

from django.core.management.base import BaseCommand

from ingestion.feeds.lists import export_list
from ingestion.models import Feed


class Command(BaseCommand):
    help = "Print every feed as an OPML list, which add_feed reads. Logins are left out."

    def handle(self, **options: Any) -> None:
        self.stdout.write(export_list(Feed.objects.all()))
