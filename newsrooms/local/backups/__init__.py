"""Saving a newsroom to one file, and bringing it back."""
