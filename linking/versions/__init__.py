"""The newsroom's own versions of its ranker, and which of them is live."""
