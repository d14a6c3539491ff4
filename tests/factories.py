"""Test data, all of it made up, and stored by the product's own functions."""

import json
import time
from datetime import UTC, datetime, timedelta
from itertools import count

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.models import Article, Keyword
from ingestion.posts.storing import store_posts
from ingestion.sources.base import IncomingPost
from ingestion.text.hashtags import find_hashtags
from linking.rankers import shipped_ranker
from linking.scoring import rank_due_articles

NOW = datetime(2026, 6, 15, 12, tzinfo=UTC)
MINUTE = timedelta(minutes=1)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)

HEADLINE = "Ferry strike closes the harbour"
FERRY_TALK = [
    "The ferry strike has closed the harbour #FerryStrike",
    "Ferry crews on strike, harbour empty #FerryStrike",
    "No ferry today because of the strike #FerryStrike",
    "Second day of the ferry strike at the harbour #FerryStrike",
    "Ferry strike, so I stayed home baking lemon cake with almonds and honey #baking",
    "Sourdough loaves rising nicely #baking",
    "Ferry strike again",
]

_numbers = count(1)


def make_article(headline=HEADLINE, keywords=("ferry", "strike", "harbour"), at=NOW, **fields):
    """An article whose keywords are given rather than extracted, due to be ranked."""
    url = fields.pop("url", f"https://lantern.example/{next(_numbers)}")
    item = IncomingArticle(url, headline, published_at=at, **fields)
    store_articles([item], at, feed=None, fetch_pages=False)
    Article.objects.at_url(url).update(extract_keywords_at=None, rank_at=at)
    article = Article.objects.at_url(url).get()
    for position, text in enumerate(keywords, 1):
        Keyword.objects.create(article=article, position=position, text=text, is_name=False)
    return article


def incoming_post(text, at=NOW, **fields):
    defaults = {"network": "x", "external_id": str(next(_numbers)), "hashtags": find_hashtags(text)}
    return IncomingPost(created_at=at, text=text, **defaults | fields)


def make_posts(*texts, at=NOW):
    store_posts([incoming_post(text, at) for text in texts], at)


def rank_due(now=NOW):
    while rank_due_articles(now, shipped_ranker()):
        pass


def tags_of(article):
    return [pair.hashtag.name for pair in article.pairs.all()]


def x_post(text, at=NOW, **fields):
    return {"id": str(next(_numbers)), "text": text, "created_at": at.isoformat()} | fields


def article_line(title=HEADLINE, at=NOW, **fields):
    url = f"https://lantern.example/{next(_numbers)}"
    return {"url": url, "title": title, "published": at.isoformat()} | fields


def write_lines(path, lines):
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path


def eventually(condition, seconds=30):
    """Wait for another thread or process, and give what the condition returned."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} seconds"
        time.sleep(0.05)
    return result
