"""Storing articles and working out what to listen for."""
