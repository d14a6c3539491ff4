"""Importing these modules registers their pages."""

from newsrooms.desk.admin import articles, feeds, hashtags, posts, sources, users

__all__ = ["articles", "feeds", "hashtags", "posts", "sources", "users"]
