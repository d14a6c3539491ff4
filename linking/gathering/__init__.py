"""Finding the posts and candidate tags for an article.

Every query is confined to the window, so nothing after it can reach a ranking, and is capped, so
a thicker stream costs little more. Ties are broken by the posts' own ids, so the order in which
they were stored does not matter.
"""
