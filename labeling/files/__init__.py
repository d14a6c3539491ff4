"""Labels in and out of files."""
