"""Importing posts from JSON Lines."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import connection

from ingestion.files.jsonlines import Report, read_batches
from ingestion.models import Article
from ingestion.posts.storing import PostBatch
from ingestion.sources.base import IncomingPost
from ingestion.sources.mastodon import is_mastodon_status, read_mastodon_status
from ingestion.sources.x.posts import is_x_payload, read_x_payload

BATCH = 2000

FORMATS = [(is_mastodon_status, read_mastodon_status), (is_x_payload, read_x_payload)]


def import_posts(path: Path, now: datetime) -> Report:
    """Store the file's posts, and have the articles of their days ranked again."""
    report = Report(path, "post")
    times: list[datetime] = []
    try:
        for batch in _one_ahead(map(PostBatch.of, read_batches(report, _read, BATCH))):
            if new := batch.store(now):
                report.new += new
                times = [min([*times, batch.first]), max([*times, batch.last])]
    finally:
        # After an interruption too, because the next attempt will not find these posts new.
        if times:
            Article.objects.with_evidence_between(*times).update(rank_at=now)
    if report.new >= BATCH:
        _tell_the_planner()
    return report


def _one_ahead(batches: Iterator[PostBatch]) -> Iterator[PostBatch]:
    """Read the next batch while the database is busy with this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch


def _read(payload: dict[str, Any]) -> list[IncomingPost]:
    for is_format, read in FORMATS:
        if is_format(payload):
            return read(payload)
    raise ValueError("neither an X API v2 post (id, text, created_at) nor a Mastodon status")


def _tell_the_planner() -> None:
    # Ranking starts at once, and autovacuum would not get here for another minute.
    with connection.cursor() as cursor:
        for index in ("tagged_post_terms", "untagged_post_terms"):
            cursor.execute("SELECT gin_clean_pending_list(%s)", [index])
        cursor.execute("ANALYZE ingestion_post, ingestion_posttag, ingestion_hashtag")
