"""What editors decide about hashtags, which no ranking overwrites."""
