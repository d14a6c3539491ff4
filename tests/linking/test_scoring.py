import pytest
from django.core.management import call_command

from ingestion.models import Article
from ingestion.posts.expiry import delete_expired_posts
from linking.clusters import cluster_sizes, with_members
from linking.models import Pair, Ranking
from linking.rankers import shipped_ranker
from linking.scoring import rank_due_articles, score_the_day
from tests.factories import (
    DAY,
    FERRY_TALK,
    FERRY_VOICES,
    HOUR,
    MINUTE,
    NOW,
    article_line,
    make_article,
    make_posts,
    rank_due,
    tags_of,
    write_lines,
    x_post,
)

pytestmark = pytest.mark.django_db


def test_without_news_an_article_is_ranked_at_once_then_seldom_until_it_settles():
    article = make_article()
    times = []
    while article.rank_at:
        times.append(article.rank_at)
        rank_due(article.rank_at)
        article.refresh_from_db()
    assert [(time - NOW) / HOUR for time in times] == [0, 0.5, 1, 2, 4, 8, 16, 24]
    assert article.ranking.is_settled
    assert article.ranking.watch is None


def test_a_new_article_is_ranked_before_newer_ones_are_ranked_again():
    make_article()
    rank_due()
    Article.objects.update(rank_at=NOW)
    make_article(at=NOW - 3 * DAY)
    late = make_article(at=NOW - HOUR)
    rank_due_articles(NOW, shipped_ranker("meaning"))
    assert Ranking.objects.filter(article=late).exists()


def test_later_posts_change_the_pairs():
    article = make_article()
    rank_due()
    assert tags_of(article) == []
    make_posts(*FERRY_TALK, at=NOW + MINUTE)
    rank_due(NOW + HOUR)
    assert tags_of(article) == ["ferrystrike"]


def test_every_tag_in_the_bag_is_a_pair_until_the_best_ten_are_kept():
    make_posts(*FERRY_TALK, *(f"Ferry strike #other{number}" for number in range(12)))
    article = make_article()
    rank_due(ranker="paper")
    live = list(article.pairs.values_list("hashtag"))
    rank_due(NOW + DAY, "paper")
    assert len(live) == 14
    assert list(article.pairs.values_list("hashtag")) == live[:10]


def test_an_article_is_not_ranked_before_it_has_keywords():
    make_posts(*FERRY_TALK)
    make_article()
    Article.objects.update(extract_keywords_at=NOW)
    rank_due()
    assert not Pair.objects.exists()


def test_daily_scoring_takes_in_posts_that_came_late():
    yesterday, last_week = make_article(at=NOW - 1.5 * DAY), make_article(at=NOW - 7 * DAY)
    rank_due()
    for article in (yesterday, last_week):
        make_posts(*FERRY_TALK, at=article.published_at)
    assert score_the_day(NOW) == 1
    rank_due()
    assert (tags_of(yesterday), tags_of(last_week)) == (["ferrystrike"], [])


def test_daily_scoring_leaves_a_settled_article_alone_unless_a_post_for_it_came_late():
    make_posts(*FERRY_TALK)
    make_article()
    rank_due(NOW + DAY)
    current = make_article(at=NOW + DAY)
    rank_due(NOW + DAY)
    make_posts("Whale in the estuary #whale")
    make_posts(*FERRY_TALK, at=NOW + DAY + HOUR)
    midnight = NOW + 1.5 * DAY
    score_the_day(midnight)
    assert Article.objects.get(rank_at=midnight) == current


def test_an_edit_after_its_posts_have_expired_does_not_wipe_an_articles_tags():
    make_posts(*FERRY_TALK)
    article = make_article()
    rank_due(NOW + DAY)
    Article.objects.update(rank_at=NOW + 6 * DAY)
    rank_due(NOW + 6 * DAY)
    later = NOW + 8 * DAY
    assert delete_expired_posts(later)
    Article.objects.update(rank_at=later)
    rank_due(later)
    assert tags_of(article) == ["ferrystrike"]


def test_articles_that_share_a_tag_form_a_story_though_their_headlines_differ():
    make_posts(*FERRY_TALK, *(f"{text} #FerryStrike" for text in FERRY_VOICES))
    make_posts("Commuters stranded, so I knit socks, scarves and mittens #knitting")
    make_posts(*["Whale in the estuary #whale"] * 3)
    first = make_article()
    second = make_article("Ferries to the island stop as crews walk out", ["crews", "island"])
    make_article("Whale in the estuary", ["whale", "estuary"])
    rank_due()
    (story,) = with_members(cluster_sizes())
    assert (story.hashtag.name, story.size) == ("ferrystrike", 2)
    assert {pair.article for pair in story.members} == {first, second}
    assert story.members[0].score > story.members[1].score


def test_imports_are_ranked_without_a_worker(tmp_path, capsys):
    call_command("import_articles", write_lines(tmp_path / "a.jsonl", [article_line()]))
    call_command("import_posts", write_lines(tmp_path / "p.jsonl", map(x_post, FERRY_TALK)))
    call_command("rank_articles")
    assert tags_of(Article.objects.get())[0] == "ferrystrike"
    assert "Ranked 1 article." in capsys.readouterr().out


def test_a_corrected_article_loses_tags_that_no_longer_fit():
    make_posts(*FERRY_TALK)
    article = make_article()
    rank_due(NOW + DAY)
    article.keywords.all().delete()
    Article.objects.update(headline="Leek show cancelled", rank_at=NOW + 5 * DAY)
    rank_due(NOW + 5 * DAY)
    assert tags_of(article) == []
