"""Tying posts to the articles that they link to."""

from collections.abc import Container, Iterable
from datetime import datetime
from urllib.parse import urljoin, urlsplit

from django.db.models import QuerySet

from ingestion.base.http import FetchError, Reply, Request, fetch_each
from ingestion.base.leases import LEASE_TIME, Lease, claim
from ingestion.models import Article, Feed, Post, ShortLink
from ingestion.posts.storing import MOST_LINKS, link_keys
from ingestion.sources.deliveries import IncomingPost
from ingestion.text.urls import is_short_link, link_key

BATCH = 24
AT_ONCE = 4
LINK_SECONDS = 8
MOST_HOPS = 4
RETRIED_FOR = LEASE_TIME * 4


def posts_linking_to(article: Article) -> QuerySet[Post]:
    """At any address that it has had, whichever of the two came first."""
    keys = [key for key in article.aliases.values_list("key", flat=True) if " " not in key]
    keys += ShortLink.objects.filter(targets__overlap=keys).values_list("key", flat=True)
    return Post.objects.filter(link_keys__overlap=keys).exclude(link_keys=[])


def note_short_links(posts: Iterable[IncomingPost], sites: Container[str], now: datetime) -> None:
    links = {link_key(link): link for post in posts for link in post.links[:MOST_LINKS]}
    ShortLink.objects.bulk_create(
        [
            ShortLink(key=key, url=links[key], seen_at=now, follow_at=now)
            for key in sorted(links)
            if key and is_short_link(key, sites)
        ],
        ignore_conflicts=True,
    )


def follow_due_links(now: datetime) -> int:
    """Ask where one batch of short links lead, newest first. The pages are not fetched."""
    leases = claim(ShortLink.objects.order_by("-follow_at"), "follow_at", now, BATCH)
    trusted = {feed.trusted_host for feed in Feed.objects.all()} if leases else set()
    hops = [(lease, lease.row.url) for lease in leases]
    for _ in range(MOST_HOPS):
        requests = [(hop, _request(hop[1], trusted)) for hop in hops]
        hops = [
            (lease, target)
            for (lease, url), outcome in fetch_each(requests, AT_ONCE)
            if (target := _record(lease, url, outcome, now))
        ]
    for lease, _ in hops:
        lease.finish()
    return len(leases)


def _request(url: str, trusted: Container[str | None]) -> Request:
    host = urlsplit(url).hostname
    return Request(url, host if host in trusted else None, seconds=LINK_SECONDS, peek=True)


def _record(lease: Lease[ShortLink], url: str, outcome: Reply | FetchError, now: datetime) -> str:
    """Returns the next address to ask about, if it led to another short link."""
    if isinstance(outcome, FetchError) or outcome.status == 429 or outcome.status >= 500:
        if now - lease.row.seen_at > RETRIED_FOR:
            lease.finish()
        return ""
    try:
        target = urljoin(url, outcome.headers.get("Location", ""))
    except ValueError:
        target = url
    if target != url and (keys := link_keys([target])):
        lease.row.targets += [key for key in keys if key not in lease.row.targets]
        ShortLink.objects.filter(pk=lease.row.pk).update(targets=lease.row.targets, followed_at=now)
        if keys[0] == lease.row.key or is_short_link(keys[0], ()):
            return target
    lease.finish()
    return ""
