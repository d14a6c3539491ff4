"""Importing and exporting lists of feeds."""

from dataclasses import dataclass, field, replace
from urllib.parse import urljoin, urlsplit

from django.db import transaction
from django.db.models import QuerySet

from ingestion.base.locks import lock_for_transaction
from ingestion.feeds.addresses import full_addresses, without_login
from ingestion.feeds.opml import BadListError, ListedFeed, read_opml, write_opml
from ingestion.feeds.parsing import LONGEST_TITLE
from ingestion.models import Feed, Outlet
from ingestion.tasks import nudge, poll_feeds
from ingestion.text.plain import counted
from ingestion.text.urls import is_web_url, url_key


@dataclass
class Imported:
    ours: int = 0
    rivals: int = 0
    kept: int = 0
    notes: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        return (
            f"Added {counted(self.ours + self.rivals, 'feed')}: {self.ours:,} ours and "
            f"{self.rivals:,} of rivals. Kept {self.kept:,} that we already had."
        )


@transaction.atomic
def import_list(
    content: bytes, outlet: Outlet | None, *, rival: bool, downloaded_from: str = ""
) -> Imported:
    """Add the feeds that are new, and leave the others as they are. Nothing is fetched."""
    imported = Imported()
    entries = []
    for number, entry in enumerate(read_opml(content), 1):
        try:
            entries.append(_resolved(entry, downloaded_from))
        except ValueError:
            name = entry.title[:80] or "untitled"
            imported.notes.append(f"Feed {number} ({name}) has no web address, and was left out.")
    if not entries:
        raise BadListError("No feed in the list has an http or https address.")

    lock_for_transaction("feeds")
    known = Feed.objects.select_related("outlet").by_address()
    # Published lists of the competition often have our own paper in them.
    ours = set(Outlet.objects.filter(is_ours=True))
    if outlet and rival:
        outlet.mark_as_rival()
    for entry in entries:
        is_rival = rival or (entry.is_rival and not outlet)
        if feed := known.get(url_key(entry.url)):
            imported.kept += 1
        else:
            feed = known[url_key(entry.url)] = _new_feed(entry, outlet)
            if is_rival and feed.outlet not in ours:
                feed.outlet.mark_as_rival()
            imported.ours += feed.outlet.is_ours
            imported.rivals += not feed.outlet.is_ours
        if is_rival and feed.outlet.is_ours:
            imported.notes.append(
                f"{feed.outlet} is ours, and stays so. Change that under Outlets."
            )
    imported.notes = list(dict.fromkeys(imported.notes))
    nudge(poll_feeds)
    return imported


def export_list(feeds: QuerySet[Feed]) -> str:
    in_order = feeds.select_related("outlet").order_by("outlet__name", "url")
    return write_opml(map(_listed, in_order))


def _resolved(entry: ListedFeed, downloaded_from: str) -> ListedFeed:
    addresses = full_addresses(entry.url)
    if downloaded_from:
        addresses = addresses or full_addresses(urljoin(without_login(downloaded_from), entry.url))
        # Whoever wrote the list chose its addresses, and the administrator only its host.
        entry = replace(entry, listed_by=urlsplit(downloaded_from).hostname or "")
    if not addresses:
        raise ValueError(entry.url)
    return replace(entry, url=addresses[0])


def _new_feed(entry: ListedFeed, outlet: Outlet | None) -> Feed:
    if not outlet and entry.outlet:
        outlet = Outlet.named(entry.outlet)
    site_url = entry.site_url if is_web_url(entry.site_url) else entry.url
    return Feed.objects.create(
        outlet=outlet or Outlet.of_site(site_url, entry.title),
        url=entry.url,
        title=entry.title[:LONGEST_TITLE],
        is_active=entry.is_active,
        listed_by=entry.listed_by,
    )


def _listed(feed: Feed) -> ListedFeed:
    url = without_login(feed.moved_to or feed.url)
    is_trusted = urlsplit(url).hostname == feed.trusted_host
    return ListedFeed(
        url=url,
        title=str(feed),
        site_url=without_login(feed.url) if feed.is_home_page else "",
        outlet=feed.outlet.name,
        is_rival=not feed.outlet.is_ours,
        is_active=feed.is_active,
        listed_by="" if is_trusted else feed.trusted_host or "",
    )
