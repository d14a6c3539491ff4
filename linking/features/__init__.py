"""Features, by name. Each gives one value for each of an article's candidates."""
