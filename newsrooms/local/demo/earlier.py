"""The hours before the demo starts, so that its charts have something to show."""

import random
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from ingestion.models import Source
from ingestion.posts.storing import store_posts
from ingestion.sources.deliveries import IncomingPost

LISTENED_FOR = timedelta(hours=12)
HALF_HOUR = timedelta(minutes=30)
HALF_LIFE = timedelta(hours=3)  # of an article's readers
NOT_PROSE = re.compile(r"^\w+:|#\w+|\{.*?\}")
NEIGHBOURS = 40  # who post on other things in each half hour


def store_earlier_posts(day: dict[str, Any], addresses: dict[str, str], now: datetime) -> None:
    chance, start = random.Random(0), now - LISTENED_FOR
    said = [
        (start + LISTENED_FOR * chance.random(), chance.choice(day["earlier"]["asides"]), "")
        for _ in range(NEIGHBOURS * (LISTENED_FOR // HALF_HOUR))
    ]
    for article in (one for outlet in day["outlets"] for one in outlet["articles"]):
        published = now + timedelta(minutes=article["minutes"])
        remarks = day["earlier"]["remarks"]
        for at in _share_times(published, now, article.get("readers", 0), chance):
            said.append((at, chance.choice(remarks), addresses[article["slug"]]))
        if lines := day["conversations"].get(article.get("talk")):
            for at in _share_times(published, now - HALF_HOUR, 2 * len(lines), chance):
                said.append((at, NOT_PROSE.sub("", chance.choice(lines)).strip(), ""))
    posts = [
        IncomingPost(
            network="bluesky",
            external_id=f"earlier{number}",
            created_at=at,
            text=text,
            author_id=f"did:plc:demo_reader{number}",
            author_handle=f"demo_reader{number}.example",
            links=[link] if link else [],
        )
        for number, (at, text, link) in zip(count(), sorted(said))
    ]
    store_posts(posts, now)
    Source.objects.update(heard_from=start)


def _share_times(
    published: datetime, now: datetime, readers: float, chance: random.Random
) -> Iterator[datetime]:
    """`readers` share it in its first half hour, and fewer in each one after."""
    at = published
    while readers:
        at += HALF_HOUR * chance.expovariate(readers * 0.5 ** ((at - published) / HALF_LIFE))
        if at >= now:
            return
        yield at
