"""Plumbing that the pipeline's steps share."""
