from itertools import islice

import pytest

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.models import Hashtag, Post
from linking.models import Pair
from linking.overrides.editing import set_blocked, set_override
from tests.factories import (
    FERRY_TALK,
    FERRY_VOICES,
    HEADLINE,
    NOW,
    make_article,
    make_posts,
    rank_due,
)

pytestmark = pytest.mark.django_db

PATHS = [
    "articles/",
    "articles/{id}/",
    "articles/{id}/hashtags/",
    "hashtags/",
    "hashtags/ferrystrike/articles/",
    "clusters/",
]


@pytest.fixture
def article():
    make_posts(*FERRY_TALK, "Bus to the harbour, but no ferry #transport")
    article = make_article()
    make_article("Ferry strike goes on, say crews")
    rank_due()
    make_posts("Unpaired #elsewhere")
    return article


def test_an_articles_hashtags_come_best_first(api, article):
    best, other, *_ = api.results(f"articles/{article.pk}/hashtags/")
    assert (best["tag"], best["spelling"], best["recommended"]) == (
        "ferrystrike",
        "FerryStrike",
        True,
    )
    assert best["score"] > other["score"]
    assert api.results(f"articles/{article.pk}/hashtags/", recommended="true") == [best]


@pytest.mark.parametrize("tag", ["ferrystrike", "FerryStrike", "%23FERRYSTRIKE"])
def test_a_hashtags_articles_come_by_score(api, article, tag):
    first, second = api.results(f"hashtags/{tag}/articles/")
    assert (first["id"], first["title"], first["url"]) == (article.pk, HEADLINE, article.url)
    assert first["score"] > second["score"]


def test_hashtags_and_clusters(api, article):
    paired = sorted(set(Pair.objects.values_list("hashtag__name", flat=True)))
    assert [found["tag"] for found in api.results("hashtags/")] == paired
    assert "ferrystrike" in paired
    assert "elsewhere" not in paired
    (cluster,) = api.results("clusters/")
    assert (cluster["tag"], cluster["size"]) == ("ferrystrike", 2)
    assert cluster["articles"] == api.results("hashtags/ferrystrike/articles/")


@pytest.mark.parametrize("path", [path for path in PATHS if path != "articles/{id}/"])
def test_pages_hold_every_row_once_even_among_ties(api, article, path):
    make_posts(*["Whale in the estuary #whale"] * 3)
    for _ in range(3):
        make_article()
        make_article("Whale in the estuary", ["whale", "estuary"])
    rank_due()
    path = path.format(id=article.pk)
    whole = api.results(path)
    rows = list(api.every_row(path, limit=1))
    assert rows == whole
    assert len(rows) > 1


@pytest.mark.parametrize("path", PATHS)
def test_queries_do_not_grow_with_rows(api, article, path, django_assert_max_num_queries):
    for _ in range(10):
        make_article()
    rank_due()
    with django_assert_max_num_queries(8):
        api.get(path.format(id=article.pk))


def test_paging_ends_when_over_a_thousand_articles_share_a_date(api):
    items = [IncomingArticle(f"https://lantern.example/n{n}", HEADLINE) for n in range(1250)]
    store_articles(items, NOW, feed=None, fetch_pages=False)
    ids = [article["id"] for article in islice(api.every_row("articles/"), 2000)]
    assert len(ids) == len(set(ids)) == 1250


def test_a_recommendation_is_explained_and_x_posts_are_only_links(api):
    for number, text in enumerate(FERRY_VOICES[:3]):
        network = "mastodon" if number else "x"
        link = f"https://posts.example/{number}"
        make_posts(f"{text} #FerryStrike", network=network, url=link, author_handle=f"p{number}")
    article = make_article()
    rank_due()
    reply = api.get(f"articles/{article.pk}/hashtags/").json()
    (best,) = reply["results"]
    assert (best["people"], best["posts"], best["networks"]) == (3, 3, ["mastodon", "x"])
    assert (best["specific"], best["withheld"], reply["why_nothing"]) == (True, None, None)
    assert "The headline or summary names it." in best["reasons"]
    assert {(post["url"][-1], post["author"], bool(post["text"])) for post in best["examples"]} == {
        ("0", None, False),
        ("1", "@p1", True),
        ("2", "@p2", True),
    }

    Post.objects.filter(network="mastodon").delete()
    (best,) = api.results(f"articles/{article.pk}/hashtags/")
    assert [post["network"] for post in best["examples"]] == ["x"]


def test_an_article_without_hashtags_says_why_once_it_is_ranked(api):
    path = f"articles/{make_article().pk}/hashtags/"
    waiting = api.get(path).json()
    assert (waiting["as_of"], waiting["why_nothing"]) == (None, None)
    rank_due()
    assert api.get(path).json()["why_nothing"]["code"] == "no_source"


def test_an_article_added_between_pages_repeats_nothing(api):
    first, second, third = (make_article().pk for _ in range(3))
    page = api.get("articles/", limit=1).json()
    make_article()
    assert [page["results"][0]["id"], *api.ids(page["next"].replace("limit=1", "limit=5"))] == [
        third,
        second,
        first,
    ]


def test_editors_decisions_are_shown(api, article):
    path = f"articles/{article.pk}/hashtags/"
    assert api.results(path)[0]["verdict"] is None
    ferry, added = (Hashtag.objects.get(name=name) for name in ("ferrystrike", "elsewhere"))
    set_override(article, ferry, False, NOW)
    assert api.get(path).json()["why_nothing"]["code"] == "overruled"
    (rejected,) = api.results(path, verdict="rejected")
    assert (rejected["recommended"], rejected["rankers_position"]) == (False, 1)

    set_override(article, added, True, NOW)
    pinned = api.results(path)[0]
    assert (pinned["tag"], pinned["verdict"], pinned["position"]) == ("elsewhere", "pinned", 1)
    assert (pinned["score"], pinned["rankers_position"], pinned["recommended"]) == (
        None,
        None,
        True,
    )
    assert api.get(f"articles/{article.pk}/").json()["hashtags"] == [
        {"tag": "elsewhere", "spelling": "elsewhere"}
    ]

    set_blocked(added, True, NOW)
    assert [one["verdict"] for one in api.results("hashtags/elsewhere/articles/")] == ["blocked"]
    assert [one["tag"] for one in api.results("hashtags/", blocked="true")] == ["elsewhere"]
    assert "elsewhere" not in [one["tag"] for one in api.results("hashtags/", blocked="false")]
