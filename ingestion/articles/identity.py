"""Deciding which stored article, if any, an incoming one is."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from hashlib import sha256

from ingestion.articles.incoming import IncomingArticle
from ingestion.models import Article, ArticleAlias, Feed
from ingestion.text.terms import terms
from ingestion.text.urls import url_key

# A new GUID and headline at an old address is a new article once it is dated this much later.
ADDRESS_REUSED_AFTER = timedelta(hours=12)


class Identities:
    """The aliases of one batch of items. Feeds reuse both GUIDs and addresses, so neither is
    believed when the rest of the item says that this is another story.
    """

    def __init__(self, items: Sequence[IncomingArticle], feed: Feed | None) -> None:
        self.feed = feed
        self.guid_uses = Counter(item.guid for item in items)
        self.addresses = {item.url_key for item in items}
        keys = self.addresses | {self._guid_key(item) for item in items}
        aliases = ArticleAlias.objects.filter(key__in=keys).select_related("article")
        self.known = {alias.key: alias.article for alias in aliases.defer("article__body")}
        self.changed: set[str] = set()

    def was_deleted(self, item: IncomingArticle) -> bool:
        return item.url_key in self.known and self.known[item.url_key] is None

    def find(self, item: IncomingArticle) -> Article | None:
        address, guid = item.url_key, self._guid_key(item)
        by_address, by_guid = self.known.get(address), self.known.get(guid)
        if by_guid and (by_guid == by_address or url_key(by_guid.url) == address):
            return by_guid
        if by_address:
            return None if guid and self._address_is_reused(by_address, item) else by_address
        return None if by_guid and self._guid_is_reused(by_guid, item) else by_guid

    def remember(self, item: IncomingArticle, article: Article) -> None:
        address, guid = item.url_key, self._guid_key(item)
        # A reused address stays with the newest article that has had it.
        keys = [address, guid] if article.pk is None or not self.known.get(address) else [guid]
        for key in keys:
            if key and self.known.get(key) != article:
                self.known[key] = article
                self.changed.add(key)

    def save(self) -> None:
        ArticleAlias.objects.bulk_create(
            [ArticleAlias(key=key, article=self.known[key]) for key in self.changed],
            update_conflicts=True,
            unique_fields=["key"],
            update_fields=["article"],
        )

    def _guid_key(self, item: IncomingArticle) -> str:
        if not (self.feed and item.guid and self.guid_uses[item.guid] == 1):
            return ""
        return f"guid {self.feed.pk} {sha256(item.guid.encode(errors='replace')).hexdigest()}"

    def _address_is_reused(self, article: Article, item: IncomingArticle) -> bool:
        is_same_feed = self.feed is not None and article.feed_id == self.feed.pk
        is_later = _later_by(article, item) >= ADDRESS_REUSED_AFTER
        return is_same_feed and is_later and item.headline != article.headline

    def _guid_is_reused(self, article: Article, item: IncomingArticle) -> bool:
        is_still_listed = url_key(article.url) in self.addresses
        is_unrelated = set(terms(item.headline)).isdisjoint(terms(article.headline))
        return is_still_listed or (is_unrelated and _later_by(article, item) > timedelta())


def _later_by(article: Article, item: IncomingArticle) -> timedelta:
    return (item.published_at or article.published_at) - article.published_at
