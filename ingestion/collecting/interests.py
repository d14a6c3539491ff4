"""Choosing which of a free network's posts to keep."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Self

from django.db.models import Max

from ingestion.models import Article, Feed, Keyword
from ingestion.posts.storing import link_keys
from ingestion.sources.deliveries import IncomingPost
from ingestion.text.phrases import PhraseMatcher, make_phrases
from ingestion.text.terms import terms
from ingestion.text.urls import is_short_link, link_key, site_of_key

# An outlet's articles may be on another site than its feed. These say which.
SITES_FROM_ARTICLES = 2000
FRESH_FOR = timedelta(minutes=1)
# While thousands of articles are getting their keywords, it would otherwise be remade without rest.
KEPT_FOR_EACH_ARTICLE = timedelta(milliseconds=1)


@dataclass(frozen=True)
class Interests:
    matcher: PhraseMatcher
    sites: frozenset[str]
    made_at: datetime
    articles: int
    version: tuple[object, ...]

    @classmethod
    def current(cls, now: datetime, last: Self | None = None) -> Self:
        """The phrases of every current article, whatever the budget for paid networks."""
        if last and now - last.made_at < KEPT_FOR_EACH_ARTICLE * last.articles:
            return last
        version = tuple(model.objects.aggregate(Max("id")) for model in (Keyword, Feed))
        if last and last.version == version and now - last.made_at < FRESH_FOR:
            return last
        keywords: dict[int, list[str]] = defaultdict(list)
        current = Keyword.objects.filter(article__in=Article.objects.current(now))
        for article_id, text in current.values_list("article_id", "text"):
            keywords[article_id].append(text)
        phrases = (phrase for texts in keywords.values() for phrase in _phrases(tuple(texts)))
        addresses = [
            *Feed.objects.values_list("url", flat=True),
            *Article.objects.values_list("url", flat=True)[:SITES_FROM_ARTICLES],
        ]
        sites = frozenset(map(_site, addresses))
        return cls(PhraseMatcher(phrases), sites, now, len(keywords), version)

    def include(self, post: IncomingPost) -> bool:
        is_english = post.language[:2].lower() in ("", "en")
        if is_english and post.hashtags:
            return True
        keys = link_keys(post.links)
        if any(site_of_key(key) in self.sites for key in keys):
            return True
        return is_english and (
            any(is_short_link(key, ()) for key in keys)
            or any(self.matcher.matches(terms(f"{post.text} {post.link_title}")))
        )


@lru_cache(maxsize=10_000)
def _phrases(keywords: tuple[str, ...]) -> list[str]:
    return make_phrases(keywords)


@lru_cache(maxsize=SITES_FROM_ARTICLES * 2)
def _site(url: str) -> str:
    return site_of_key(link_key(url))
