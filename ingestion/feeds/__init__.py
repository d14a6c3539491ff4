"""Polling news feeds."""
