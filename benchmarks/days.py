"""Four weeks of news through the live steps, with a clock that steps, to see what keeps growing."""

import re
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from itertools import count, islice
from pathlib import Path

from django.db import connection
from django.utils import timezone

from benchmarks.stream import read_corpus, spliced
from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.keywords import extract_due_keywords
from ingestion.articles.storing import store_articles
from ingestion.base.sweeps import Step, exhaust
from ingestion.posts.expiry import delete_expired_posts
from ingestion.posts.storing import store_posts
from ingestion.posts.tidying import delete_unused_hashtags, rebuild_indexes
from ingestion.sources.deliveries import IncomingPost
from ingestion.text.hashtags import find_hashtags
from linking.embedding import embed_new_posts
from linking.rankers import live_ranker
from linking.scoring import rank_due_articles
from linking.stories.grouping import group_due_articles
from newsrooms.alerts.watching import watch
from newsrooms.health.storage import measure_storage

DAYS, TURNS_A_DAY = 28, 2
ARTICLES, POSTS = 5, 5_000  # in a turn
WEEK = 7
PACKAGES = ("ingestion.", "linking.", "newsrooms.")
TURN = timedelta(days=1) / TURNS_A_DAY


def live_through(folder: Path) -> Iterator[tuple[int, int, int]]:
    """Each day, with the megabytes of this process's memory and of the posts on disk."""
    articles = iter(read_corpus(folder / "articles.jsonl.gz"))
    texts, ids = spliced(read_corpus(folder / "posts.jsonl.gz"), 0), map(str, count())
    now = timezone.now() - timedelta(days=DAYS)
    for day in range(1, DAYS + 1):
        for _ in range(TURNS_A_DAY):
            now += TURN
            posts = [
                IncomingPost(
                    "bluesky", next(ids), now - TURN * place / POSTS, text, find_hashtags(text),
                    author_id=author,
                )
                for place, (author, text) in enumerate(islice(texts, POSTS))
            ]  # fmt: skip
            store_posts(posts, now)
            new = [
                IncomingArticle(one["url"], one["title"], one["summary"], published_at=now)
                for one in islice(articles, ARTICLES)
            ]
            store_articles(new, now, feed=None, fetch_pages=False)
            _do_what_is_due(now)
        delete_unused_hashtags()
        if day % WEEK == 0:
            rebuild_indexes()
        _empty_caches()
        resident = re.findall(r"RssAnon:\s+(\d+)", Path("/proc/self/status").read_text())[0]
        yield day, int(resident) // 1024, measure_storage(now).size // 1024**2


def _do_what_is_due(now: datetime) -> None:
    rank = partial(rank_due_articles, ranker=live_ranker())
    steps: list[Step] = [embed_new_posts, extract_due_keywords, rank, group_due_articles]
    for step in [*steps, delete_expired_posts]:
        exhaust(step, now)
    watch(now)
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # autovacuum goes by the real clock


def _empty_caches() -> None:
    """Those that have a limit. They take months to fill at this pace, and would hide a leak."""
    for name, module in list(sys.modules.items()):
        for one in vars(module).values() if name.startswith(PACKAGES) else ():
            if "cache_info" in dir(type(one)) and one.cache_info().maxsize:
                one.cache_clear()
