"""The paper's three experiments, on the newsroom's own articles and labels."""
