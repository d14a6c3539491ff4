"""How much room posts take, and where that levels off, since they expire as new ones come."""

import shutil
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.db import connection
from django.db.models import Min
from django.template.defaultfilters import filesizeformat

from ingestion.models import Citation, Post, PostAlias, PostTag, Source
from ingestion.timing import CITED_POST_RETENTION, POST_RETENTION
from linking.models import PostVector
from newsrooms.health.backups import check_backups
from newsrooms.health.checks import Check, State

# Posts, and the rows that go with one.
POST_TABLES = [model._meta.db_table for model in (Post, PostTag, PostAlias, PostVector, Citation)]

DAY = timedelta(days=1)
# Posts are counted on this many of their table's pages, so the cost does not grow with it.
SAMPLE_PAGES = 1000
# Sooner, the rate is a guess, and with fewer, the size is mostly that of empty indexes.
LEAST_TIME = timedelta(hours=1)
LEAST_POSTS = 1000
LEAST_FREE = 1024**3  # Postgres's own log needs room, and it stops when there is none

SIZES = """
    SELECT sum(pg_total_relation_size(name))::bigint,
        pg_relation_size(%s) / current_setting('block_size')::int
    FROM unnest(%s::regclass[]) name
"""
SAMPLE = f"""
    SELECT count(*), count(*) FILTER (WHERE created_at > %s)
    FROM {Post._meta.db_table} TABLESAMPLE SYSTEM (%s) REPEATABLE (0)
"""


@dataclass(frozen=True)
class Storage:
    size: int  # in bytes, with the indexes and all that goes with a post
    posts: int
    posts_a_day: int | None  # None while it is too early to tell
    cited_a_day: int

    @property
    def level(self) -> int | None:
        if self.posts_a_day is None:
            return None
        cited = min(self.cited_a_day, self.posts_a_day)
        kept = (self.posts_a_day - cited) * POST_RETENTION.days + cited * CITED_POST_RETENTION.days
        # Postgres reuses the room of expired posts, and does not give it back.
        return max(self.size, self.size * kept // self.posts)


def measure_storage(now: datetime) -> Storage:
    begun = Source.objects.aggregate(at=Min("heard_from"))["at"]
    since = max(begun or now, now - DAY)
    with connection.cursor() as cursor:
        cursor.execute(SIZES, [Post._meta.db_table, POST_TABLES])
        size, pages = cursor.fetchone()
        share = SAMPLE_PAGES / max(pages, SAMPLE_PAGES)
        # By when they were posted, so that an imported archive is not taken for a busy day.
        cursor.execute(SAMPLE, [since, 100 * share])
        posts, recent = (round(count / share) for count in cursor.fetchone())
    is_known = now - since >= LEAST_TIME and posts >= LEAST_POSTS
    cited = Citation.objects.filter(cited_at__gt=now - DAY).count()
    return Storage(size, posts, round(recent * (DAY / (now - since))) if is_known else None, cited)


def check_storage(now: datetime) -> list[Check]:
    storage = measure_storage(now)
    checks = [_check_posts(storage)]
    if settings.DATABASE_FOLDER:
        checks.append(_check_disk(storage, settings.DATABASE_FOLDER))
    return [*checks, check_backups(now)]


def _check_posts(storage: Storage) -> Check:
    figures = {"posts": storage.posts, "post_bytes": storage.size}
    summary = f"About {_rounded(storage.posts)} take {filesizeformat(storage.size)}. "
    if not storage.posts:
        summary = "None are stored. "
    if storage.level is None or storage.posts_a_day is None:
        summary += (
            f"After an hour of collecting and {LEAST_POSTS:,} posts, "
            "this will say where their size levels off."
        )
    else:
        figures["post_bytes_projected"] = storage.level
        summary += (
            f"At {_rounded(storage.posts_a_day)} a day, that levels off at about "
            f"{filesizeformat(storage.level)}, since most are kept for {POST_RETENTION.days} days."
        )
    state = State.WELL if storage.posts else State.QUIET
    return Check("posts", "Posts", state, summary, figures=figures)


def _check_disk(storage: Storage, folder: str) -> Check:
    try:
        free = shutil.disk_usage(folder).free
    except OSError as error:
        summary = f"Its free space cannot be read: {error.strerror}."
        return Check("disk", "Disk", State.WARNING, summary, "Check INTHEKNOW_DATABASE_FOLDER.")
    state, summary = State.WELL, f"{filesizeformat(free)} is free."
    growth = (storage.level or storage.size) - storage.size
    if free < LEAST_FREE:
        state, summary = State.BROKEN, f"Only {summary} When it is full, everything stops."
    elif free - growth < LEAST_FREE:
        state, summary = State.WARNING, f"{summary} Posts will need {filesizeformat(growth)} more."
    advice = "" if state == State.WELL else "Make room on the server, or pause a source."
    return Check("disk", "Disk", state, summary, advice, figures={"disk_free_bytes": free})


def _rounded(estimate: int) -> str:
    return f"{round(estimate, 2 - len(str(estimate))):,}"
