"""Loopback servers that play the outside world for the demo and the tests."""
