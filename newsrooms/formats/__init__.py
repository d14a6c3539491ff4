"""Overrides of Django's formats."""
