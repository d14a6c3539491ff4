"""Telling editors what is taking off."""
