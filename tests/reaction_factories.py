"""Crowds of made-up people, and a clock that steps through the live loop."""

from itertools import count, cycle, product

from ingestion.models import Article
from ingestion.posts.storing import store_posts
from newsrooms.alerts.watching import watch
from tests.factories import MINUTE, NOW, incoming_post

ON_TOPIC = [
    "The ferry strike has closed the harbour and nobody can get home",
    "Harbour shut by the ferry strike, crews are out on the quay",
    "Ferry crews on strike, so the harbour is closed all morning",
    "Day one of the ferry strike and the harbour is completely silent",
]
OFF_TOPIC = "Bowled a strike in the tenth frame, and Bryan Ferry was on the jukebox all night"

_people = count(1)
_asides = cycle(map("".join, product("bdfgklmnprtvz", "aeiou", "bdfgklmnprtvz", "aiou")))


def own_words(texts):
    """The texts in turn, each with a word that keeps it from being a copy."""
    for text in cycle(texts):
        yield f"{text}, {next(_asides)}"


def crowd(people, texts=None, end=NOW, over=5 * MINUTE, **fields):
    """Each posts once, evenly through the time before `end`."""
    posts = [
        incoming_post(text, end - over * n / people, **{"author_id": f"p{next(_people)}"} | fields)
        for n, text in zip(
            range(people), cycle(texts) if texts else own_words(ON_TOPIC), strict=False
        )
    ]
    store_posts(posts, end)
    return posts


def sharing(article, people, end=NOW, over=5 * MINUTE, **fields):
    return crowd(people, ["Worth your time"], end, over, links=[article.url], **fields)


def steadily(make, start, end):
    """Call `make(end=, over=)` for each half hour, and run the loop after it. Gives the alerts."""
    alerts = []
    while (start := start + 30 * MINUTE) <= end:
        make(end=start, over=30 * MINUTE)
        alerts += watch(start)
    return alerts


def refreshed(article):
    return Article.objects.get(pk=article.pk)
