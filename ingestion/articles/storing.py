"""Storing articles once each, however often and under whatever address they arrive."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction

from ingestion.articles.identity import Identities
from ingestion.articles.incoming import IncomingArticle
from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Feed, Outlet
from ingestion.text.urls import site_name, url_key


@dataclass
class Stored:
    new: int = 0
    updated: int = 0


@transaction.atomic
def store_articles(
    items: Sequence[IncomingArticle],
    now: datetime,
    *,
    feed: Feed | None,
    fetch_pages: bool,
    pushed: bool = False,
) -> Stored:
    """Add or update articles, and mark the steps that they now need as due."""
    lock_for_transaction("articles")  # two feeds may bring the same address at the same moment
    identities = Identities(items, feed)
    outlets: dict[str, Outlet] = {}
    new_articles, seen = [], set()
    stored = Stored()

    for item in items:
        if feed and identities.was_deleted(item):
            continue
        article = identities.find(item)
        if article is None:
            outlet = feed.outlet if feed else _outlet_of(item.url, outlets)
            article = _new_article(item, outlet, feed, now, fetch_pages)
            article.is_pushed = pushed
            new_articles.append(article)
        elif article.pk and article.pk not in seen:
            seen.add(article.pk)
            stored.updated += _update(article, item, feed, now, fetch_pages, pushed)
        identities.remember(item, article)

    stored.new = len(Article.objects.bulk_create(new_articles))
    identities.save()
    return stored


@transaction.atomic
def push_article(item: IncomingArticle, now: datetime) -> tuple[Article, bool]:
    """Store what a CMS sends. Returns the article, and whether it is new."""
    stored = store_articles([item], now, feed=None, fetch_pages=True, pushed=True)
    return Article.objects.at_url(item.url).get(), bool(stored.new)


def _outlet_of(url: str, outlets: dict[str, Outlet]) -> Outlet:
    site = site_name(url)
    if site not in outlets:
        outlets[site] = Outlet.of_site(url)
    return outlets[site]


def _new_article(
    item: IncomingArticle, outlet: Outlet, feed: Feed | None, now: datetime, fetch_page: bool
) -> Article:
    return Article(
        outlet=outlet,
        feed=feed,
        url=item.url,
        headline=item.headline,
        summary=item.summary,
        body=item.body,
        section=item.section,
        declared_language=item.declared_language,
        published_at=min(item.published_at or now, now),
        first_seen_at=now,
        extract_keywords_at=now,
        fetch_page_at=now if fetch_page and not item.body else None,
    )


def _update(
    article: Article,
    item: IncomingArticle,
    feed: Feed | None,
    now: datetime,
    fetch_page: bool,
    pushed: bool,
) -> bool:
    # Feeds that share an article word it differently, so only the first one may change it.
    if article.feed_id not in (None, feed and feed.pk) and not pushed:
        return False
    # A feed lags behind the CMS, and would undo its corrections.
    only_adds = feed and article.is_pushed
    changes: dict[str, object] = {
        name: value
        for name in ("headline", "summary", "body", "section", "declared_language")
        if (value := getattr(item, name)) and value != getattr(article, name)
        if not (only_adds and getattr(article, name))
    }
    if "body" in changes:
        changes["fetch_page_at"] = None
    if item.url_key != url_key(article.url):
        changes["url"] = item.url
    # A feed re-dates an article at every edit, but a file with a new date is a correction.
    if not feed and item.published_at and article.published_at != item.published_at <= now:
        changes["published_at"] = item.published_at
    if changes.keys() - {"url", "section"}:
        changes["extract_keywords_at"] = now
    if pushed and not article.is_pushed:
        changes["is_pushed"] = True
    if feed and article.feed_id is None:
        changes["feed"] = feed
    # A feed's article had its page asked for when it was new.
    if fetch_page and article.feed_id is None and not (item.body or article.body):
        changes["fetch_page_at"] = now
    return bool(changes and Article.objects.filter(pk=article.pk).update(**changes))
