"""Test data, all of it made up, and stored by the product's own functions."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from itertools import count

from django.db import connection

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.base.sweeps import exhaust
from ingestion.models import Article, Keyword
from ingestion.posts.storing import store_posts
from ingestion.sources.deliveries import IncomingPost
from ingestion.text.hashtags import find_hashtags
from ingestion.text.terms import terms
from linking.evidence import SeenPost
from linking.rankers import shipped_ranker
from linking.ranking import rank
from linking.scoring import rank_due_articles
from linking.subjects import subject_of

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

# Each says something of its own, so each is a voice.
FERRY_VOICES = [
    "No boats to the island this morning, the crews have walked out",
    "Six night shifts in a row is not safe, so I back the ferry workers",
    "Stranded at the harbour with two hundred other passengers",
    "The union says the strike goes on until the rota changes",
    "Taking people across in my fishing boat while the ferry is tied up",
    "Brought soup down to the picket line on the harbour wall",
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


def seen_post(text, person=None):
    return SeenPost(next(_numbers), text, terms(text), [], person or next(_numbers), 1.0, "", NOW)


def make_posts(*texts, at=NOW, **fields):
    store_posts([incoming_post(text, at, **fields) for text in texts], at)


def rank_due(now=NOW, ranker="meaning"):
    exhaust(lambda now: rank_due_articles(now, shipped_ranker(ranker)), now)


def ranked(article, as_of=NOW, ranker="meaning"):
    return rank(subject_of(article), as_of, shipped_ranker(ranker)).tags


def recommended(article, ranker="meaning"):
    return [tag.tag for tag in ranked(article, ranker=ranker) if tag.recommended]


def tags_of(article):
    return [pair.hashtag.name for pair in article.pairs.filter(recommended=True)]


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


def on_other_connections(work, times=1):
    """Starts it on that many threads, and gives their futures."""

    def then_close():
        try:
            return work()
        finally:
            connection.close()

    pool = ThreadPoolExecutor(times)
    futures = [pool.submit(then_close) for _ in range(times)]
    pool.shutdown(wait=False)
    return futures
