"""Storing posts from any network."""
