"""Importing these modules registers their pages."""

from newsrooms.desk.admin import (
    accounts,
    alerts,
    articles,
    channels,
    deliveries,
    feeds,
    hashtags,
    labels,
    leads,
    posts,
    rankers,
    rules,
    sources,
    stories,
    users,
)

__all__ = [
    "accounts",
    "alerts",
    "articles",
    "channels",
    "deliveries",
    "feeds",
    "hashtags",
    "labels",
    "leads",
    "posts",
    "rankers",
    "rules",
    "sources",
    "stories",
    "users",
]
