"""Learning a correction to the shipped ranker from the newsroom's own labels."""
