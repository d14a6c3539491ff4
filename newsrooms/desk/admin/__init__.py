"""Importing these modules registers their pages."""

from newsrooms.desk.admin import (
    accounts,
    articles,
    feeds,
    hashtags,
    leads,
    posts,
    sources,
    stories,
    users,
)

__all__ = [
    "accounts",
    "articles",
    "feeds",
    "hashtags",
    "leads",
    "posts",
    "sources",
    "stories",
    "users",
]
