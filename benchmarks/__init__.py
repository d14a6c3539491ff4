"""Timings of the product on large inputs."""
