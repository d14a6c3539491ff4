"""Importing articles from JSON Lines."""

import html
import re
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from django.utils import timezone

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.files.jsonlines import Report, read_batches
from ingestion.text.dates import parse_instant
from ingestion.text.plain import html_to_text

BATCH = 500
ENTITY = re.compile(r"&#?\w+;")


class ArticleLine(msgspec.Struct):
    url: str
    title: str
    published: str
    summary: str | None = None
    body: str | None = None
    section: str | None = None


def import_articles(path: Path, now: datetime, *, fetch_pages: bool = False) -> Report:
    report = Report(path, "article")
    for batch in read_batches(report, _read, BATCH):
        stored = store_articles(batch, now, feed=None, fetch_pages=fetch_pages)
        report.new += stored.new
        report.updated += stored.updated
    return report


def _read(payload: dict[str, Any]) -> list[IncomingArticle]:
    line = msgspec.convert(payload, ArticleLine)
    article = IncomingArticle(
        url=line.url,
        # A title is text, but one that came from a feed may still have its entities.
        headline=ENTITY.sub(lambda entity: html.unescape(entity[0]), line.title),
        summary=html_to_text(line.summary or ""),
        body=html_to_text(line.body or ""),
        section=line.section or "",
        published_at=parse_instant(line.published, timezone.get_default_timezone()),
    )
    return [article]
