"""Running the live sources."""
