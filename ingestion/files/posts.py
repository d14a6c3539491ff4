"""Importing posts from JSON Lines."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db import connection

from ingestion.files.jsonlines import Report, read_batches
from ingestion.models import Article
from ingestion.posts.intake import Intake
from ingestion.sources.deliveries import Delivery
from ingestion.sources.formats import read_payload

BATCH = 2000


def import_posts(path: Path, now: datetime) -> Report:
    """Store the file's posts, and have the articles of their days ranked again."""
    report = Report(path, "post")
    times: list[datetime] = []
    try:
        for batch in _one_ahead(map(Intake.of, read_batches(report, _read, BATCH))):
            if new := batch.store(now).new:
                report.new += new
                times += [post.created_at for post in batch.delivery.posts]
                times += [repost.created_at for repost in batch.delivery.reposts]
                times = [min(times), max(times)]
    finally:
        # After an interruption too, because the next attempt will not find these posts new.
        if times:
            Article.objects.with_evidence_between(*times).update(rank_at=now)
    if report.new >= BATCH:
        _tell_the_planner()
    return report


def _one_ahead(batches: Iterator[Intake]) -> Iterator[Intake]:
    """Read the next batch while the database is busy with this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, batches, None)
        while batch := coming.result():
            coming = reader.submit(next, batches, None)
            yield batch


def _read(payload: dict[str, Any]) -> list[Delivery]:
    delivery = read_payload(payload)
    parts = [Delivery([post]) for post in delivery.posts]
    return [*parts, rest] if (rest := replace(delivery, posts=())) else parts


def _tell_the_planner() -> None:
    # Ranking starts at once, and autovacuum would not get here for another minute.
    with connection.cursor() as cursor:
        for index in ("tagged_post_terms", "untagged_post_terms"):
            cursor.execute("SELECT gin_clean_pending_list(%s)", [index])
        cursor.execute("ANALYZE ingestion_post, ingestion_posttag, ingestion_hashtag")
