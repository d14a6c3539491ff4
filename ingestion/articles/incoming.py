"""An article as a feed or a file describes it."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from ingestion.text.language import language_code
from ingestion.text.plain import one_line, shorten
from ingestion.text.urls import is_web_url, url_key

LONGEST_HEADLINE = 500
LONGEST_SUMMARY = 5_000
LONGEST_BODY = 100_000


@dataclass
class IncomingArticle:
    """Takes plain text, and tidies it. Raises ValueError for what cannot be an article."""

    url: str
    headline: str
    summary: str = ""
    body: str = ""
    section: str = ""
    guid: str = ""
    published_at: datetime | None = None
    declared_language: str = ""

    def __post_init__(self) -> None:
        self.url = self.url.strip()
        self.headline = shorten(one_line(self.headline), LONGEST_HEADLINE)
        self.summary = shorten(one_line(self.summary), LONGEST_SUMMARY)
        self.body = shorten(one_line(self.body), LONGEST_BODY)
        self.section = shorten(one_line(self.section), LONGEST_HEADLINE)
        self.declared_language = language_code(self.declared_language)
        if not is_web_url(self.url):
            raise ValueError(f"{self.url[:80]!r} is not an http or https address")
        if not self.headline:
            raise ValueError("the title is empty")

    @cached_property
    def url_key(self) -> str:
        return url_key(self.url)
