"""Importing these modules registers their pages."""

from newsrooms.desk.admin import accounts, articles, feeds, hashtags, posts, sources, users

__all__ = ["accounts", "articles", "feeds", "hashtags", "posts", "sources", "users"]
