from ingestion.models.articles import Article, ArticleAlias, Keyword, StreamPhrase
from ingestion.models.feeds import Feed, Outlet
from ingestion.models.posts import Hashtag, Post, PostTag
from ingestion.models.sources import Source

__all__ = [
    "Article",
    "ArticleAlias",
    "Feed",
    "Hashtag",
    "Keyword",
    "Outlet",
    "Post",
    "PostTag",
    "Source",
    "StreamPhrase",
]
