from datetime import timedelta

import pytest

from ingestion.models import Source
from linking import lookout, scoring
from linking.lookout import notice_new_evidence
from linking.models import Ranking
from linking.rankers import shipped_ranker
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HOUR,
    MINUTE,
    NOW,
    make_article,
    make_posts,
    rank_due,
    tags_of,
)

pytestmark = pytest.mark.django_db

SECOND = timedelta(seconds=1)


def work(now, ranker="meaning"):
    noticed = notice_new_evidence(now)
    rank_due(now, ranker)
    return noticed


@pytest.fixture
def article():
    make_posts("Sourdough rising nicely #baking")
    return make_article()


@pytest.mark.parametrize("ranker", ["meaning", "paper"])
def test_a_conversation_that_starts_hours_later_is_ranked_at_once(article, ranker):
    later = NOW + 9 * HOUR
    for moment in (NOW, later - HOUR):
        work(moment, ranker)
    make_posts(*FERRY_TALK, at=later)
    assert work(later, ranker) == 1
    assert tags_of(article)[0] == "ferrystrike"
    assert work(later + MINUTE, ranker) == 0


def test_posts_on_other_things_cause_no_ranking(article):
    work(NOW)
    make_posts("Lemon cake is out of the oven #baking", at=NOW + MINUTE)
    assert work(NOW + MINUTE) == 0


def test_once_it_has_near_posts_only_as_near_a_post_is_news(article):
    make_posts(*(f"Ferry strike closes harbour word{n} #FerryStrike{n}" for n in range(40)))
    work(NOW)
    make_posts("A bowling strike #bowling", "Ferry strike closes harbour", at=NOW + MINUTE)
    assert work(NOW + MINUTE) == 0
    make_posts("Ferry strike closes harbour #new", at=NOW + MINUTE)
    assert work(NOW + MINUTE) == 1


def test_a_busy_article_rests_between_rankings(article):
    moment = NOW + 2 * HOUR
    work(moment)
    make_posts(*FERRY_TALK, at=moment + SECOND)
    work(moment + SECOND)
    assert tags_of(article) == []
    work(moment + 5 * MINUTE)
    assert tags_of(article) == ["ferrystrike"]


def test_the_reason_for_silence_follows_the_stream():
    article = make_article()
    reasons = []
    for minutes, texts in enumerate([[], ["Cake"], [f"Ferry strike. {t}" for t in FERRY_VOICES]]):
        make_posts(*texts, at=NOW + minutes * MINUTE)
        work(NOW + minutes * MINUTE)
        article.refresh_from_db()
        reasons.append(article.ranking.silence)
    assert reasons == ["no_source", "no_conversation", "no_hashtags"]


def test_posts_that_arrive_during_a_ranking_are_not_missed(article, monkeypatch):
    def rank_then_receive(*arguments, rank=scoring.rank):
        ranked = rank(*arguments)
        make_posts(*FERRY_TALK)
        return ranked

    with monkeypatch.context() as patch:
        patch.setattr(scoring, "rank", rank_then_receive)
        work(NOW)
    assert tags_of(article) == []
    work(NOW + MINUTE)
    assert tags_of(article) == ["ferrystrike"]


def test_after_a_long_gap_every_current_article_is_ranked_but_no_settled_one(article, monkeypatch):
    monkeypatch.setattr(lookout, "MOST_POSTS_READ", 2)
    make_article(at=NOW - 2 * DAY)
    work(NOW)
    make_posts("Cake #a", "Pie #b", "Tart #c")
    assert work(NOW + MINUTE) == 1


def test_a_source_that_starts_is_noticed_before_its_first_post(x):
    article = make_article()
    work(NOW)
    Source.objects.create(network="x", url=x.url, state="collecting")
    work(NOW + SECOND)
    assert Ranking.objects.get(article=article).silence == "no_conversation"


def test_a_ranking_is_kept_though_news_made_it_due_again_meanwhile(article, monkeypatch):
    def rank_then_notice(*arguments, rank=scoring.rank):
        ranked = rank(*arguments)
        make_posts("Ferry strike latest #FerryStrike")
        notice_new_evidence(NOW + MINUTE)
        return ranked

    work(NOW)
    make_posts(*FERRY_TALK)
    notice_new_evidence(NOW + MINUTE)
    monkeypatch.setattr(scoring, "rank", rank_then_notice)
    scoring.rank_due_articles(NOW + MINUTE, shipped_ranker("meaning"))
    article.refresh_from_db()
    assert (tags_of(article), article.rank_at) == (["ferrystrike"], NOW + MINUTE)
