"""What people teach it: judgments, and fitting a ranker to them."""
