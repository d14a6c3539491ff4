"""How people react to each article."""
