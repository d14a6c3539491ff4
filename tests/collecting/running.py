"""Running the real collector beside a test."""

import threading
from contextlib import contextmanager

from ingestion.collecting.collector import collect
from ingestion.models import Post, Source, StreamPhrase
from tests.factories import eventually, make_article


@contextmanager
def collector():
    stop = threading.Event()
    thread = threading.Thread(target=collect, args=[stop])
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(4)
        assert not thread.is_alive()


def listen_for(*phrases):
    article = make_article()
    for position, text in enumerate(phrases):
        StreamPhrase(position=position, text=text, article=article).save()


def stored(text):
    return Post.objects.filter(text=text).exists()


def texts():
    return sorted(Post.objects.values_list("text", flat=True))


def deliver(network, text, *author):
    """Post it and wait for it, and so for all that came before it."""
    eventually(lambda: network.is_connected)
    sent = eventually(lambda: network.post(text, *author))
    eventually(lambda: stored(text))
    return sent


def in_state(state):
    return eventually(lambda: Source.objects.filter(state=state).first())


def calls_to(network, path):
    return [call for call in network.calls if call.path == path]
