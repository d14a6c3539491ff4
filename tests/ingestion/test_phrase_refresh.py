import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from ingestion import tasks
from ingestion.articles import phrases
from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.phrases import refresh_phrases
from ingestion.articles.storing import store_articles
from ingestion.models import Outlet, StreamPhrase
from linking.tasks import rank_articles
from tests.factories import DAY, HEADLINE, HOUR, NOW, make_article

pytestmark = pytest.mark.django_db


def streamed():
    return list(StreamPhrase.objects.values_list("text", flat=True))


def test_400_phrases_are_dealt_out_best_first():
    for number in range(150):
        make_article(keywords=[f"{word}{number}" for word in ("best", "good", "fair", "poor")])
    refresh_phrases(NOW)
    phrases = streamed()
    assert len(phrases) == 400
    assert set(phrases[:150]) == {f"best{number} good{number}" for number in range(150)}


def test_our_own_articles_come_before_newer_ones_of_rivals():
    make_article(keywords=["harbour story"], at=NOW - HOUR)
    make_article(keywords=["rival story"], url="https://courier.example/1")
    make_article(keywords=["local story"], at=NOW - 2 * HOUR)
    Outlet.objects.filter(name="courier.example").update(is_ours=False)
    refresh_phrases(NOW)
    assert streamed() == ["harbour story", "local story", "rival story"]


def test_an_article_leaves_the_list_after_a_day():
    make_article(keywords=["ferry strike"])
    refresh_phrases(NOW + DAY - HOUR)
    assert streamed() == ["ferry strike"]
    refresh_phrases(NOW + DAY)
    assert streamed() == []


def test_a_sweep_without_a_database_logs_one_line(monkeypatch, caplog):
    def lost(now):
        raise OperationalError("server closed\nthe connection")

    monkeypatch.setattr(phrases, "refresh_phrases", lost)
    with pytest.raises(OperationalError):  # the database answers, so this is some other fault
        tasks.refresh_phrases()
    monkeypatch.setattr(connection, "is_usable", lambda: False)
    tasks.refresh_phrases()
    assert caplog.messages[-1].endswith("waiting for the database: server closed the connection")


def test_a_new_article_is_streamed_as_soon_as_it_has_keywords():
    item = IncomingArticle("https://lantern.example/ferry", HEADLINE)
    store_articles([item], timezone.now(), feed=None, fetch_pages=False)
    rank_articles()
    assert "ferry strike" in streamed()
