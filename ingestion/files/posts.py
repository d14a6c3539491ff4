"""Importing posts from JSON and CSV."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from django.db import connection

from ingestion.base.locks import lock_if_free
from ingestion.files.columns import Row
from ingestion.files.dating import FileDates
from ingestion.files.opening import open_bytes
from ingestion.files.options import FileOptions
from ingestion.files.post_ids import fill_in_x_dates
from ingestion.files.post_rows import COLUMNS, read_post_row
from ingestion.files.records import keeping_what_came_before, read_each, read_records
from ingestion.files.report import Report
from ingestion.models import Article
from ingestion.posts.intake import Intake
from ingestion.posts.standing import TENDING_POSTS
from ingestion.sources.deliveries import Delivery
from ingestion.sources.formats import read_payload, split_page

BATCH = 5000


def import_posts(path: Path, now: datetime, options: FileOptions) -> Report:
    """Store the file's posts, and have the articles of their days ranked again."""
    report = Report(path, "post")
    times: list[datetime] = []
    try:
        for intake in _one_ahead(_intakes(_deliveries(report, options), report)):
            applied = intake.store(now)
            report.new += applied.new
            report.removed += applied.removed
            if applied.new:
                times += [post.created_at for post in intake.delivery.posts]
                times += [repost.created_at for repost in intake.delivery.reposts]
                times = [min(times), max(times)]
    finally:
        # After an interruption too, because the next attempt will not find these posts new.
        if times:
            Article.objects.with_evidence_between(*times).update(rank_at=now)
    if report.new >= BATCH:
        _tell_the_planner()
    return report


def _deliveries(report: Report, options: FileOptions) -> Iterator[Delivery]:
    dates = FileDates(report.path, COLUMNS, options, UTC)

    def read(fields: dict[str, Any]) -> Delivery:
        if isinstance(fields, Row):
            return Delivery([read_post_row(fields, dates, report.warnings)])
        fill_in_x_dates(fields)
        return read_payload(fields)

    with keeping_what_came_before(report), open_bytes(report.path) as file:
        records = read_records(file, COLUMNS, options.encoding)
        yield from read_each(records, read, report, split_page)


def _intakes(deliveries: Iterable[Delivery], report: Report) -> Iterator[Intake]:
    """Batches are measured in posts, since one record may be a page of 500."""
    batch: list[Delivery] = []
    batch_size = 0
    for delivery in deliveries:
        if not (size := len(delivery)):
            report.left_out += 1
            continue
        posts = len(delivery.posts) + len(delivery.reposts)
        report.read += posts
        report.reposts += len(delivery.reposts)
        report.notices += size - posts
        batch.append(delivery)
        batch_size += size
        if batch_size >= BATCH:
            yield Intake.of(batch)
            batch, batch_size = [], 0
    if batch:
        yield Intake.of(batch)


def _one_ahead(intakes: Iterator[Intake]) -> Iterator[Intake]:
    """Read the next batch while the database is busy with this one."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, intakes, None)
        while intake := coming.result():
            coming = reader.submit(next, intakes, None)
            yield intake


def _tell_the_planner() -> None:
    # Ranking starts at once, and autovacuum would not get here for another minute.
    with lock_if_free(TENDING_POSTS) as may_analyse, connection.cursor() as cursor:
        for index in ("tagged_post_terms", "untagged_post_terms"):
            cursor.execute("SELECT gin_clean_pending_list(%s)", [index])
        if may_analyse:
            cursor.execute("ANALYZE ingestion_post, ingestion_posttag, ingestion_hashtag")
