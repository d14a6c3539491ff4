"""Adding or changing a feed, from the admin or the command line."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone

from ingestion.base.locks import lock_for_transaction
from ingestion.feeds.checking import Checked
from ingestion.models import Feed, Outlet
from ingestion.tasks import nudge, poll_feeds
from ingestion.text.urls import url_key


@transaction.atomic
def add_feed(checked: Checked, outlet: Outlet | None, *, rival: bool) -> tuple[Feed, bool]:
    """The feed, and whether it is new. One that is already there is started and kept."""
    lock_for_transaction("feeds")
    feed = Feed.objects.at_any(checked.addresses) or Feed()
    is_new = not feed.pk
    is_retyped = not is_new and url_key(feed.url) == url_key(checked.url)
    # A new spelling, such as one without the login, replaces the old only if it works.
    if is_new or feed.url == checked.url or (is_retyped and not checked.trouble):
        set_address(feed, checked)
    if outlet or is_new:
        feed.outlet = outlet or Outlet.of_site(checked.url, checked.title)
    if rival:
        if feed.outlet.is_ours and not outlet and feed.outlet.feeds.exclude(pk=feed.pk).exists():
            raise ValidationError(
                f"This site has feeds of {feed.outlet}, which is ours. "
                "Name the rival with --outlet."
            )
        feed.outlet.mark_as_rival()
    feed.is_active = True
    save_feed(feed, checked.retry_after)
    return feed, is_new


def set_address(feed: Feed, checked: Checked) -> None:
    """Give it an address that an administrator typed, and so trusts."""
    feed.url = checked.url
    feed.title = checked.title or feed.title
    feed.listed_by = ""
    feed.moved_to = checked.discovered_at
    feed.is_home_page = bool(checked.discovered_at)
    feed.downloaded_at = None


def save_feed(feed: Feed, wait: timedelta = timedelta()) -> None:
    """Save it, forget what earlier polls learned, and have it polled at once."""
    feed.etag = feed.last_modified = feed.last_error = ""
    if not feed.is_home_page:
        feed.moved_to = ""
    feed.failures = 0
    feed.poll_at = timezone.now() + wait
    feed.save()
    feed.articles.exclude(outlet=feed.outlet).update(outlet=feed.outlet)
    nudge(poll_feeds)
