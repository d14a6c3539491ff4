"""Adding or changing a feed, from the admin or the command line."""

from django.utils import timezone

from ingestion.models import Feed
from ingestion.tasks import nudge, poll_feeds


def save_feed(feed: Feed) -> None:
    """Save it, forget what earlier polls learned, and have it polled at once."""
    feed.moved_to = feed.etag = feed.last_modified = feed.last_error = ""
    feed.failures = 0
    feed.poll_at = timezone.now()
    feed.save()
    feed.articles.exclude(outlet=feed.outlet).update(outlet=feed.outlet)
    nudge(poll_feeds)
