import pytest

from ingestion.posts.storing import store_posts
from linking.gathering import paper
from tests import factories
from tests.factories import FERRY_TALK, HOUR, NOW, incoming_post, make_article, make_posts

pytestmark = pytest.mark.django_db


def ranked(article, as_of=NOW):
    return factories.ranked(article, as_of, "paper")


def candidates(article, as_of=NOW):
    return {tag.tag for tag in ranked(article, as_of)}


def test_the_shipped_weights_recommend_the_storys_tag_with_no_labels():
    make_posts(*FERRY_TALK)
    best, other = ranked(make_article())
    assert (best.tag, best.posts, best.recommended) == ("ferrystrike", 4, True)
    assert (other.tag, other.posts, other.recommended) == ("baking", 2, False)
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


def test_at_most_three_are_recommended():
    make_posts(*["Ferry strike closes the harbour #aa #bb #cc #dd"] * 3, "Ferry strike cake #ee")
    tags = ranked(make_article())
    assert tags[3].score > 0.5
    assert [tag.recommended for tag in tags] == [True, True, True, False, False]


@pytest.mark.parametrize("keywords", [[], ["ferry"], ["leeks", "marrows"]])
def test_an_article_without_a_conversation_gets_nothing(keywords):
    make_posts(*FERRY_TALK)
    assert ranked(make_article(keywords=keywords)) == []


def test_a_bag_over_its_cap_keeps_the_newest_posts(monkeypatch):
    monkeypatch.setattr(paper, "LARGEST_BAG", 2)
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
