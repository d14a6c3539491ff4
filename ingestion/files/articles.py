"""Importing articles from feed files, JSON and CSV."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

from django.utils import timezone

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.feeds.entities import without_entities
from ingestion.feeds.items import NotAFeedError
from ingestion.feeds.parsing import parse_feed
from ingestion.files.columns import Columns
from ingestion.files.dating import FileDates
from ingestion.files.opening import UnreadableError, open_bytes
from ingestion.files.options import FileOptions
from ingestion.files.records import keeping_what_came_before, read_each, read_records
from ingestion.files.report import Report
from ingestion.text.plain import html_to_text

BATCH = 500
LARGEST_FEED = 10_000_000  # bytes. A feed is parsed whole
DATE_THEM = "import_articles --undated DATE gives it one"

COLUMNS = Columns(
    names={
        "url": ["url", "link", "permalink", "web_url", "article_url", "address"],
        "title": ["title", "headline"],
        "date": [
            "published", "published_at", "date_published", "publish_date", "published_date",
            "publication_date", "pub_date", "date", "datetime", "created_at", "timestamp",
        ],
        "time": ["time"],
        "zone": ["timezone", "tz"],
        "summary": ["summary", "description", "standfirst", "abstract", "excerpt"],
        "body": ["body", "content", "text"],
        "section": ["section", "category"],
    },
    required=["url", "title", "date"],
)  # fmt: skip

# After a byte-order mark, and with the zero bytes of UTF-16, which a feed may declare itself in.
XML_START = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*<")


def import_articles(
    path: Path,
    now: datetime,
    options: FileOptions,
    *,
    fetch_pages: bool = False,
    undated: datetime | None = None,
) -> Report:
    """An article with no date takes `undated`, and without that is refused."""
    report = Report(path, "article")
    articles = _ArticleFile(report, now, options, undated).articles()
    while batch := list(islice(articles, BATCH)):
        stored = store_articles(batch, now, feed=None, fetch_pages=fetch_pages)
        report.new += stored.new
        report.updated += stored.updated
    return report


class _ArticleFile:
    def __init__(
        self, report: Report, now: datetime, options: FileOptions, undated: datetime | None
    ) -> None:
        self.report, self.now, self.encoding, self.undated = report, now, options.encoding, undated
        self.columns = replace(COLUMNS, required=["url", "title"]) if undated else COLUMNS
        self.dates = FileDates(report.path, self.columns, options, timezone.get_default_timezone())

    def articles(self) -> Iterator[IncomingArticle]:
        with keeping_what_came_before(self.report), open_bytes(self.report.path) as file:
            if XML_START.match(file.peek(1)):
                groups = iter([self._read_feed(file.read(LARGEST_FEED + 1))])
            else:
                records = read_records(file, self.columns, self.encoding)
                groups = read_each(records, self._read_record, self.report)
            for group in groups:
                for article in group:
                    self.report.read += 1
                    if article.published_at and article.published_at > self.now:
                        self.report.warnings["dated in the future, so taken as published now"] += 1
                    yield _composed(article)

    def _read_record(self, fields: dict[str, Any]) -> list[IncomingArticle]:
        if "items" in fields and "version" in fields:  # a JSON Feed
            return self._read_feed(json.dumps(fields).encode())
        row = COLUMNS.row(fields)
        for field in ("url", "title"):
            if field not in row:
                raise ValueError(f"the article has no {field}")
        if "date" not in row and not self.undated:
            raise ValueError(f"the article has no published date; {DATE_THEM}")
        article = IncomingArticle(
            url=row["url"],
            # A title is text, but one that came from a feed may still have its entities.
            headline=without_entities(row["title"]),
            summary=html_to_text(row.get("summary", "")),
            body=html_to_text(row.get("body", "")),
            section=row.get("section", ""),
            published_at=self.dates.of(row) if "date" in row else self.undated,
        )
        return [article]

    def _read_feed(self, content: bytes) -> list[IncomingArticle]:
        if len(content) > LARGEST_FEED:
            raise UnreadableError(f"a feed may be at most {LARGEST_FEED // 10**6} MB")
        try:
            feed = parse_feed(content, "", self.now)
        except NotAFeedError as error:
            raise UnreadableError(str(error).rstrip(".")) from error
        for number, problem in feed.left_out.items():
            self.report.add_problem(f"item {number}", problem)
        if feed.is_broken_off:
            self.report.cut_short = "the feed is broken off before its closing tag"
        # A live feed's undated item is new when first seen. A file's may be years old.
        for article in feed.articles:
            article.published_at = article.published_at or self.undated
            if not article.published_at:
                self.report.add_problem(article.url, f"the item has no clear date; {DATE_THEM}")
        return [article for article in feed.articles if article.published_at]


def _composed(article: IncomingArticle) -> IncomingArticle:
    """macOS may save an accent apart from its letter, which would count as a correction."""
    for field in ("headline", "summary", "body", "section"):
        setattr(article, field, normalize("NFC", getattr(article, field)))
    return article
