"""Playing the day through stand-ins, so that the real pollers and collectors bring it in."""

import threading
import tomllib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.utils import timezone

from ingestion.models import Feed, Outlet, Source
from newsrooms.alerts.models.rules import DEFAULT_RULE, Rule
from newsrooms.api.models import Token
from newsrooms.local.demo.chatter import Networks, chatter
from newsrooms.local.demo.earlier import store_earlier_posts
from newsrooms.local.standins.bluesky import BlueskyStandIn
from newsrooms.local.standins.mastodon import MastodonStandIn
from newsrooms.local.standins.site import NewsSite, SiteArticle
from newsrooms.local.standins.x import XStandIn

DAY = Path(__file__).with_name("day.toml")


@contextmanager
def playing() -> Iterator[list[str]]:
    """Start the day afresh in the current database. Gives the lines to tell the user."""
    day = tomllib.loads(DAY.read_text(encoding="utf-8"))
    call_command("flush", interactive=False, verbosity=0)
    Rule.objects.create(name=DEFAULT_RULE)
    addresses: dict[str, str] = {}
    with ExitStack() as stack:
        for outlet in day["outlets"]:
            site = stack.enter_context(NewsSite(f"{outlet['name']} (fictional)"))
            site.articles = [_article(article) for article in outlet["articles"]]
            row = Outlet.objects.create(name=outlet["name"], is_ours=outlet["ours"])
            Feed.objects.create(outlet=row, url=site.feed_url)
            addresses |= {article.slug: f"{site.url}/{article.slug}" for article in site.articles}
        networks = Networks(
            stack.enter_context(BlueskyStandIn()),
            stack.enter_context(MastodonStandIn()),
            stack.enter_context(XStandIn()),
        )
        bluesky, mastodon, x = networks
        Source.objects.create(network="bluesky", url=bluesky.url)
        Source.objects.create(network="mastodon", url=mastodon.url, token=mastodon.token)
        Source.objects.create(network="x", url=x.url, token=x.token)
        store_earlier_posts(day, addresses, timezone.now())
        threading.Thread(target=chatter, args=[networks, day, addresses], daemon=True).start()
        yield [
            f"API token: {Token(name='demo').issue()}",
            "",
            "This is a demo. Its town, newspapers, people and posts are all fictional.",
            "It starts afresh each time, so nothing that you add to it is kept.",
        ]


def _article(article: dict[str, Any]) -> SiteArticle:
    published_at = timezone.now() + timedelta(minutes=article["minutes"])
    text = {name: article[name] for name in ("slug", "section", "headline", "summary", "body")}
    return SiteArticle(**text, published_at=published_at)
