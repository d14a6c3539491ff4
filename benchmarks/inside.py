"""What the benchmarks do inside the product's own database, through `Product.inside`."""

import csv
import io
import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import msgspec
from django.db import connection
from django.utils import timezone

from benchmarks.days import live_through
from benchmarks.stream import PEAK_ARTICLES, STORED_DAYS
from ingestion.articles.keywords import extract_all_due_keywords
from ingestion.base.sweeps import exhaust
from ingestion.models import Article, Hashtag, Keyword, Post
from ingestion.posts import tidying
from ingestion.timing import POST_RETENTION
from linking.embedding import embed_new_posts
from linking.gathering import nearest
from linking.gathering.posts import sample_background
from linking.lookout import newest_post_id
from linking.models import Pair, Ranking, VectorBookmark
from linking.rankers import live_ranker
from linking.ranking import rank
from linking.reaction.models import Bookmark
from linking.scoring import rank_due_articles
from linking.stories.grouping import group_due_articles
from linking.stories.models import Profile, Story
from linking.subjects import subject_of, window_of
from newsrooms.api.changes.models import Touch
from newsrooms.api.changes.recording import record_changes

ARCHIVE = 100_000  # articles
RECALL_EVERY, RECALL_POSTS = 5, 300
CHANGES = 5_000
COPY_BATCH = 10_000
MOST_EMBEDDED = 100_000

BORROW_VECTORS = """
    WITH own AS MATERIALIZED (
        SELECT row_number() OVER () - 1 AS number, vector FROM linking_postvector
    )
    INSERT INTO linking_postvector (post_id, vector)
    SELECT id, vector FROM ingestion_post JOIN own ON number = id % (SELECT count(*) FROM own)
    WHERE tags <> '{}'
    ORDER BY id
    ON CONFLICT DO NOTHING
"""

# Two articles to a story.
OLDER_STORIES = """
    INSERT INTO linking_story (id, name, started_at, latest_at, size, is_renamed, is_curated)
    SELECT id / 2 + 1000, min(headline), min(published_at), max(published_at), count(*),
        false, false
    FROM ingestion_article WHERE id > 1000 GROUP BY 1;
    INSERT INTO linking_membership (article_id, story_id)
    SELECT id, id / 2 + 1000 FROM ingestion_article WHERE id > 1000
"""


def count_posts() -> str:
    return f"{Post.objects.count():,}"


def bare_copy(path: str) -> float:
    """Seconds to decode the file and COPY it to a table with no index."""
    start = time.perf_counter()
    with connection.cursor() as cursor, Path(path).open("rb") as lines:
        cursor.execute("CREATE TABLE bare (id text, at timestamptz, author text, text text)")
        while batch := list(map(msgspec.json.decode, islice(lines, COPY_BATCH))):
            rows = ("\t".join(post.values()).replace("\\", "\\\\") for post in batch)
            cursor.copy_expert("COPY bare FROM STDIN", io.StringIO("\n".join(rows)))
        seconds = time.perf_counter() - start
        cursor.execute("DROP TABLE bare")
    return seconds


def recall() -> str:
    """Against the same search with no limit on how many posts it reads."""
    shares = []
    for article in list(Article.objects.all())[::RECALL_EVERY]:
        window = window_of(article.published_at, timezone.now())
        background = sample_background(window)
        weights = background.profile(background.article_profile(subject_of(article)))
        found = {post.id for post in nearest.nearest_posts(weights, background, window)}
        with patch.object(nearest, "ROUNDS", [10**9]):
            exact = nearest.nearest_posts(weights, background, window)[:RECALL_POSTS]
        shares += [fmean(post.id in found for post in exact)] if exact else []
    return f"{fmean(shares):.3f}, and {min(shares):.2f} for the worst of {len(shares)}"


def rank_when_asked() -> None:
    """For each line that it is sent, rank one due article and print the seconds."""
    extract_all_due_keywords(timezone.now())
    ranker = live_ranker()
    for _ in sys.stdin:
        start = time.perf_counter()
        if not rank_due_articles(timezone.now(), ranker):
            sys.exit("No article is due.")
        print(time.perf_counter() - start, flush=True)


def leave_due(count: str) -> None:
    """Only the newest of the first day's articles, which every newsroom here has."""
    Article.objects.exclude(rank_at=None).update(rank_at=None)
    newest = Article.objects.order_by("pk")[PEAK_ARTICLES - int(count) : PEAK_ARTICLES]
    Article.objects.filter(pk__in=newest).update(rank_at=timezone.now())


def time_rebuild() -> float:
    start = time.perf_counter()
    tidying.rebuild_indexes()
    return time.perf_counter() - start


def fill_week() -> None:
    """Earlier days: the tagged posts again, since those are all that ranking has to read past."""
    shift = f"day * interval '{STORED_DAYS} days'"
    changed = {"id": "nextval('ingestion_post_id_seq')", "external_id": "external_id || '-' || day"}
    changed["created_at"] = f"created_at - {shift}"
    is_kept = f"created_at - {shift} > now() - interval '{POST_RETENTION.days} days'"
    _repeat(Post, POST_RETENTION.days // STORED_DAYS, changed, f"tags <> '{{}}' AND {is_kept}")
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE ingestion_post")


def simulate_days(folder: str) -> str:
    return json.dumps(list(live_through(Path(folder))))


def take_posts_as_measured() -> None:
    """As if they had come live, when their reaction would have been counted as they came."""
    Bookmark.objects.update_or_create(pk=1, defaults={"last_post_id": newest_post_id()})


def embed_posts() -> None:
    """As the fetcher would have done as they came, here on both cores.

    A peak day takes too long. There the posts that its articles read get their own vectors, and
    the rest borrow those, so that a later ranking has as much to fetch and nothing to work out.
    """
    now = timezone.now()
    with ThreadPoolExecutor(2) as pool:
        if Post.objects.exclude(tags=[]).count() <= MOST_EMBEDDED:
            list(pool.map(exhaust, [embed_new_posts] * 2, [now] * 2))
            return
        extract_all_due_keywords(now)
        subjects = [subject_of(article) for article in Article.objects.all()]
        for _ in pool.map(partial(rank, as_of=now, ranker=live_ranker()), subjects):
            pass
    with connection.cursor() as cursor:
        cursor.execute(BORROW_VECTORS)
    VectorBookmark.objects.update_or_create(pk=1, defaults={"last_post_id": newest_post_id()})


def write_labels(path: str) -> int:
    """Made-up grades for each article's first ten tags, good only for timing."""
    chance = random.Random(0)
    pairs = Pair.objects.filter(position__lte=10).order_by("pk")
    rows = [
        (url, tag, 2 * (chance.random() < score), "benchmark")
        for url, tag, score in pairs.values_list("article__url", "hashtag__name", "score")
    ]
    with Path(path).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("url", "tag", "grade", "who"), *rows])
    return len(rows)


def wait_for_keywords() -> None:
    while Article.objects.exclude(extract_keywords_at=None).exists():
        time.sleep(0.5)


def wait_for_rankings() -> None:
    while Article.objects.filter(ranking=None).exists():
        time.sleep(0.5)


def fill_archive() -> None:
    """Earlier days: the ranked articles again, with half their tags swapped along a long tail."""
    exhaust(group_due_articles, timezone.now())
    days, tags = ARCHIVE // Article.objects.count() + 1, Hashtag.objects.count()
    offset = "day * 1000"
    earlier = "{} - (day + 2) * interval '1 day'".format
    own = {"article_id": f"article_id + {offset}"}
    new_id = {"id": f"id + {offset}"}
    dates = {name: earlier(name) for name in ("published_at", "first_seen_at")}
    _repeat(Article, days, new_id | dates | {"url": "url || '?day=' || day", "rank_at": "NULL"})
    _repeat(Keyword, days, own | {"id": "nextval('ingestion_keyword_id_seq')"})
    _repeat(Profile, days, own)
    # With their posts gone, or the fetcher would set about recording them all for `evaluate`.
    over = {"watch": "NULL", "as_of": earlier("as_of"), "whole_until": earlier("as_of")}
    _repeat(Ranking, days, own | over)
    place = f"(SELECT floor({tags} ^ random()) WHERE day > 0 AND position > 0)::bigint"
    some_tag = f"(SELECT min(id) FROM ingestion_hashtag WHERE id >= {place})"
    swapped = {"hashtag_id": f"CASE WHEN day % 2 = 0 THEN hashtag_id ELSE {some_tag} END"}
    _repeat(Pair, days, own | swapped | {"id": "nextval('linking_pair_id_seq')"}, "position <= 10")
    with connection.cursor() as cursor:
        cursor.execute(OLDER_STORIES)
        for model in (Article, Story):
            table = model._meta.db_table
            cursor.execute(f"SELECT setval('{table}_id_seq', max(id)) FROM {table}")
    # Earlier days' changes would have been recorded then, and most would have expired.
    record_changes(timezone.now(), CHANGES)
    Touch.objects.all().delete()
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")


def _repeat(model: Any, days: int, changed: dict[str, str], where: str = "true") -> None:
    table = model._meta.db_table
    columns = [field.column for field in model._meta.concrete_fields if not field.generated]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column, f'"{column}"') for column in columns)
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({names}) SELECT {values}"
            f" FROM generate_series(1, {days}) AS day, {table} WHERE {where} ON CONFLICT DO NOTHING"
        )
