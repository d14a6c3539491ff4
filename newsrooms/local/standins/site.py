"""A news site with a home page, an RSS feed and a page for each article."""

from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import format_datetime
from html import escape

from newsrooms.local.standins.server import Answer, Call, StandIn

FEED_PATH = "/feed.xml"


@dataclass(frozen=True)
class SiteArticle:
    slug: str
    headline: str
    summary: str
    body: str
    published_at: datetime
    section: str = ""


class NewsSite(StandIn):
    def __init__(self, name: str = "A fictional newspaper") -> None:
        super().__init__()
        self.name = name
        # An article stays out of the feed until its time comes.
        self.articles: list[SiteArticle] = []
        # Answers for particular paths, which take the place of the usual ones.
        self.scripted: dict[str, Answer] = {}

    @property
    def feed_url(self) -> str:
        return self.url + FEED_PATH

    def answer(self, call: Call) -> Answer:
        if call.path in self.scripted:
            return self.scripted[call.path]
        published = [item for item in self.articles if item.published_at <= datetime.now(UTC)]
        if call.path == FEED_PATH:
            return _text(self._feed(published), "application/rss+xml")
        if call.path == "/":
            return _text(self._home_page(), "text/html")
        for article in published:
            if call.path == f"/{article.slug}":
                return _text(self._page(article), "text/html")
        return Answer(status=404)

    def _home_page(self) -> str:
        return (
            f'<!doctype html><html lang="en"><head><title>{escape(self.name)}</title>'
            f'<link rel="alternate" type="application/rss+xml" href="{FEED_PATH}"></head>'
            f"<body><h1>{escape(self.name)}</h1></body></html>"
        )

    def _feed(self, articles: list[SiteArticle]) -> str:
        items = "".join(
            f"<item><title>{escape(article.headline)}</title>"
            f"<link>{self.url}/{article.slug}</link><guid>{self.url}/{article.slug}</guid>"
            f"<description>{escape(escape(article.summary))}</description>"
            f"<category>{escape(article.section)}</category>"
            f"<pubDate>{format_datetime(article.published_at)}</pubDate></item>"
            for article in articles
        )
        title = f"<title>{escape(self.name)}</title>"
        return f'<rss version="2.0"><channel>{title}{items}</channel></rss>'

    def _page(self, article: SiteArticle) -> str:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in article.body.splitlines())
        return (
            f'<!doctype html><html lang="en"><head><title>{escape(article.headline)}</title></head>'
            f"<body><nav>{escape(self.name)}</nav>"
            f"<article><h1>{escape(article.headline)}</h1>{paragraphs}</article>"
            "<footer>Everything on this site is fictional.</footer></body></html>"
        )


def _text(content: str, content_type: str) -> Answer:
    return Answer(content.encode(), headers={"Content-Type": f"{content_type}; charset=utf-8"})
