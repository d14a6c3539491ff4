"""What comes in: outlets, feeds, articles, keywords and posts."""
