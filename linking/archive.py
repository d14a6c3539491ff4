"""Loading an archive of articles and posts into a scratch database, ready to be ranked."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from ingestion.articles.keywords import extract_all_due_keywords
from ingestion.articles.pages import fetch_all_due_pages
from ingestion.base.meaning_model import meaning_model
from ingestion.files.articles import import_articles
from ingestion.files.options import DEFAULT_OPTIONS, FileOptions
from ingestion.files.posts import import_posts
from ingestion.files.report import Report
from ingestion.text.dates import YEARS
from linking.scratch import scratch_database

# The clock of a replay. Every article has settled by then, whatever the archive's dates.
AFTERWARDS = datetime(YEARS.stop + 1, 1, 1, tzinfo=UTC)


@contextmanager
def loaded_archive(
    articles: Sequence[Path],
    posts: Sequence[Path],
    report: Callable[[Iterable[Report]], None],
    *,
    options: FileOptions = DEFAULT_OPTIONS,
    fetch_pages: bool = False,
) -> Iterator[None]:
    meaning_model()  # if it is missing, say so before the long import
    with scratch_database():
        report(
            import_articles(path, AFTERWARDS, options, fetch_pages=fetch_pages) for path in articles
        )
        report(import_posts(path, AFTERWARDS, options) for path in posts)
        fetch_all_due_pages(AFTERWARDS)
        extract_all_due_keywords(AFTERWARDS)
        yield
