"""Playing the day through stand-ins, so that the real pollers and collectors bring it in."""

import threading
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.utils import timezone

from ingestion.models import Feed, Outlet, Source
from newsrooms.api.models import Token
from newsrooms.local.standins.site import NewsSite, SiteArticle
from newsrooms.local.standins.x import XStandIn

DAY = Path(__file__).with_name("day.toml")
SECONDS_BETWEEN_POSTS = 0.06


@contextmanager
def playing() -> Iterator[list[str]]:
    """Start the day afresh in the current database. Gives the lines to tell the user."""
    day = tomllib.loads(DAY.read_text(encoding="utf-8"))
    call_command("flush", interactive=False, verbosity=0)
    with ExitStack() as stack:
        for outlet in day["outlets"]:
            site = stack.enter_context(NewsSite(f"{outlet['name']} (fictional)"))
            site.articles = [_article(article) for article in outlet["articles"]]
            row = Outlet.objects.create(name=outlet["name"], is_ours=outlet["ours"])
            Feed.objects.create(outlet=row, url=site.feed_url)
        x = stack.enter_context(XStandIn())
        Source.objects.create(network="x", url=x.url, token=x.token)
        threading.Thread(target=_chatter, args=[x, day["conversations"]], daemon=True).start()
        yield [
            f"API token: {Token(name='demo').issue()}",
            "",
            "This is a demo. Its town, newspapers, people and posts are all fictional.",
            "It starts afresh each time, so nothing that you add to it is kept.",
        ]


def _article(article: dict[str, Any]) -> SiteArticle:
    published_at = timezone.now() + timedelta(minutes=article.pop("minutes"))
    return SiteArticle(**article, published_at=published_at)


def _chatter(x: XStandIn, conversations: dict[str, list[str]]) -> None:
    """Each post waits until the stream would carry it, however slowly the product starts."""
    waiting = [post for post in chain(*zip_longest(*conversations.values())) if post]
    while waiting and not x.closing.wait(SECONDS_BETWEEN_POSTS):
        for post in waiting:
            author, text = post.split(": ", 1)
            if x.post(text, author):
                waiting.remove(post)
                break
