"""Mastodon, through one server's public timelines."""
