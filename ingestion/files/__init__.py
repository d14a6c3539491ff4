"""Importing archives, and writing CSV."""
