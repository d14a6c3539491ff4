"""The admin, for newsroom staff."""
