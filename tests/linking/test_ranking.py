from datetime import timedelta

import pytest

from ingestion.models import Article
from ingestion.posts.storing import store_posts
from linking import bags
from linking.rankers import shipped_ranker
from linking.ranking import rank
from tests.factories import DAY, FERRY_TALK, HOUR, NOW, incoming_post, make_article, make_posts

pytestmark = pytest.mark.django_db

SECOND = timedelta(seconds=1)


def ranked(article, as_of=NOW):
    return rank(article, as_of, shipped_ranker()).tags


def candidates(article, as_of=NOW):
    return {tag.tag for tag in ranked(article, as_of)}


def test_the_shipped_weights_recommend_the_storys_tag_with_no_labels():
    make_posts(*FERRY_TALK)
    best, other = ranked(make_article())
    assert (best.tag, best.posts, best.recommended) == ("ferrystrike", 4, True)
    assert (other.tag, other.posts, other.recommended) == ("baking", 1, False)
    assert best.features["global_cosine"] == pytest.approx(1)
    assert other.features["global_cosine"] < 0.95


def test_the_bag_holds_posts_with_all_words_of_a_phrase_in_any_order_and_form():
    make_posts(
        "Strikes stop ferries #pair",
        "Brannock, Odile #name",
        "Only a ferry #one",
        "Odile took the ferry #mixed",
        "Ferryman airstrike #parts",
    )
    article = make_article(keywords=["odile brannock", "ferry", "strike"])
    assert candidates(article) == {"pair", "name"}


def test_posts_of_any_network_count():
    store_posts([incoming_post("Ferry strike #toot", network="mastodon")], NOW)
    assert candidates(make_article()) == {"toot"}


def test_evidence_runs_from_two_days_before_to_one_day_after():
    times = {"early": -2 * DAY - SECOND, "first": -2 * DAY, "last": DAY, "late": DAY + SECOND}
    for tag, offset in times.items():
        make_posts(f"Ferry strike #{tag}", at=NOW + offset)
    assert candidates(make_article(), NOW + 5 * DAY) == {"first", "last"}


def test_no_post_from_the_future_changes_a_ranking():
    make_posts(*FERRY_TALK, at=NOW - HOUR)
    article = make_article()
    before = ranked(article)
    make_posts(*FERRY_TALK, *["Harbour ferry cake #baking #later"] * 20, at=NOW + SECOND)
    assert ranked(article) == before != ranked(article, NOW + HOUR)


def test_at_most_three_are_recommended():
    make_posts(*["Ferry strike closes the harbour #aa #bb #cc #dd"] * 3, "Ferry strike cake #ee")
    tags = ranked(make_article())
    assert tags[3].score > 0.5
    assert [tag.recommended for tag in tags] == [True, True, True, False, False]


@pytest.mark.parametrize("keywords", [[], ["ferry"], ["leeks", "marrows"]])
def test_an_article_without_a_conversation_gets_nothing(keywords):
    make_posts(*FERRY_TALK)
    assert ranked(make_article(keywords=keywords)) == []


def test_the_body_weights_the_headlines_terms_but_adds_none():
    article = Article(headline="Ferry strike", summary="Crews stop", body="Ferries, a ferry, cake")
    assert bags.article_terms(article) == {"ferri": 3, "strike": 1, "crew": 1, "stop": 1}


def test_a_bag_over_its_cap_keeps_the_newest_posts(monkeypatch):
    monkeypatch.setattr(bags, "LARGEST_BAG", 2)
    make_posts("Ferry strike #old", at=NOW - HOUR)
    make_posts("Ferry strike #new", "Ferry strike #newer", "Ferry strike, untagged")
    assert candidates(make_article()) == {"new", "newer"}


@pytest.mark.parametrize("copies", [1, 20])
def test_the_only_tag_of_the_only_story_in_the_stream_is_recommended(copies):
    talk = [
        "Ferry strike means no boats to the island today. Passengers everywhere at the harbour",
        "Ferry crews are right to strike. Six night rotas in a row is not safe",
        "Stranded on the island by the ferry strike, with one tea bag",
        "The union says the ferry strike goes on until the rotas change",
    ]
    make_posts(*(f"{text} #FerryStrike" for text in talk * copies))
    assert [tag.recommended for tag in ranked(make_article())] == [True]
