from ingestion.models.accounts import Account, ListedAccount
from ingestion.models.articles import Article, ArticleAlias, Keyword, StreamPhrase
from ingestion.models.feeds import Feed, Outlet
from ingestion.models.posts import Citation, Hashtag, Post, PostAlias, PostTag, ShortLink, Tombstone
from ingestion.models.pulses import Pulse
from ingestion.models.setbacks import Setback
from ingestion.models.sources import Gap, HeadStart, Source, Throttle

__all__ = [
    "Account",
    "Article",
    "ArticleAlias",
    "Citation",
    "Feed",
    "Gap",
    "Hashtag",
    "HeadStart",
    "Keyword",
    "ListedAccount",
    "Outlet",
    "Post",
    "PostAlias",
    "PostTag",
    "Pulse",
    "Setback",
    "ShortLink",
    "Source",
    "StreamPhrase",
    "Throttle",
    "Tombstone",
]
