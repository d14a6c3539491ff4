"""Text handling, as functions that know nothing of Django."""
