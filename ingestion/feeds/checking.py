"""Looking at an address as it is typed, so that a mistake is reported there and then."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from ingestion.base.http import FetchError, Request
from ingestion.feeds.addresses import full_addresses
from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.reading import StatusError, read_feed

CHECK_SECONDS = 10  # someone is waiting


@dataclass(frozen=True)
class Checked:
    url: str
    title: str = ""
    discovered_at: str = ""
    redirected_to: str = ""
    # Why it could not be read just now. It can still be added, as sites come back.
    trouble: str = ""
    retry_after: timedelta = timedelta()

    @property
    def addresses(self) -> list[str]:
        return [url for url in (self.url, self.discovered_at, self.redirected_to) if url]

    @property
    def note(self) -> str:
        if self.trouble:
            return f"It could not be read just now, and will be tried again. {self.trouble}"
        return self.discovered_at and f"Its feed is at {self.discovered_at}"


def check_address(typed: str, now: datetime) -> Checked:
    """Raises NotAFeedError, or its IsAListError, if this will never be a feed."""
    addresses = full_addresses(typed)
    if not addresses:
        raise NotAFeedError("Enter a web address, such as example.com or https://example.com/rss.")
    failures = []
    for url in addresses:
        request = Request(url, urlsplit(url).hostname, seconds=CHECK_SECONDS)
        try:
            reading = read_feed(request, now, discover=True)
        except FetchError as error:
            failures.append(error)
            if isinstance(error, StatusError):
                break  # the site is there, so the scheme was right
        else:
            title = reading.feed.title if reading.feed else ""
            moved_to = reading.reply.url if reading.reply.moved_permanently else ""
            return Checked(url, title, reading.discovered_at, moved_to)

    if urlsplit(url).path.lower().endswith(".opml"):
        raise NotAFeedError(f"The list could not be fetched. {failures[-1]}")
    if isinstance(last := failures[-1], StatusError):
        return Checked(url, trouble=str(last), retry_after=last.retry_after)
    if len(addresses) > 1:
        raise NotAFeedError(
            f"Nothing answered there. {failures[0]} To add it anyway, give its full address."
        )
    return Checked(url, trouble=str(last))
