"""The step that fetches articles' pages for their bodies. Ranking never waits for it."""

from datetime import datetime
from urllib.parse import urlsplit

from ingestion.articles.incoming import LONGEST_BODY
from ingestion.base.http import FetchError, Reply, Request, fetch_each
from ingestion.base.leases import claim
from ingestion.base.sweeps import finish
from ingestion.models import Article
from ingestion.text.plain import shorten, storable

BATCH = 16
AT_ONCE = 4  # a batch is often from one site
PAGE_SECONDS = 15


def fetch_due_pages(now: datetime) -> int:
    """Fetch one batch, newest first. Returns how many were taken."""
    leases = claim(Article.objects.prefetch_related("outlet__feeds"), "fetch_page_at", now, BATCH)
    requests = ((lease, _request(lease.row)) for lease in leases)
    for lease, outcome in fetch_each(requests, AT_ONCE):
        with lease.isolated() as article:
            # Unless its text was pushed meanwhile, which ends the lease.
            this_article = Article.objects.filter(pk=article.pk, fetch_page_at=lease.until)
            try:
                this_article.update(body=_body(outcome), page_error="", rank_at=now)
            except FetchError as error:
                this_article.update(page_error=storable(str(error)))
            lease.finish()
    return len(leases)


def fetch_all_due_pages(now: datetime) -> None:
    finish(fetch_due_pages, now, "Pages", Article.objects.filter(fetch_page_at__lte=now).count())


def _request(article: Article) -> Request:
    # A page may be on a private network only where an administrator put a feed of its outlet,
    # and never at the word of an API token, which could name any port and path on that host.
    trusted = {feed.trusted_host for feed in article.outlet.feeds.all() if not article.is_pushed}
    host = urlsplit(article.url).hostname
    return Request(article.url, host if host in trusted else None, seconds=PAGE_SECONDS)


def _body(outcome: Reply | FetchError) -> str:
    import trafilatura  # slow to import, and only the process that fetches pages needs it

    if isinstance(outcome, FetchError):
        raise outcome
    if outcome.status != 200:
        raise FetchError(f"The site answered {outcome.status}.")
    content_type = outcome.headers.get("Content-Type", "text/html")
    if "html" not in content_type.lower():
        raise FetchError(f"The address is not a web page but {content_type[:80]}.")
    try:
        text = trafilatura.extract(outcome.body, include_comments=False, fast=True)
    except Exception as error:  # or the page would be fetched again for ever
        raise FetchError(f"The page could not be read: {error}") from error
    if not text:
        raise FetchError("No article text was found on the page.")
    return shorten(storable(text), LONGEST_BODY)
