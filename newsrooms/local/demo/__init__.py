"""A short, fictional news day."""
