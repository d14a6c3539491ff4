from itertools import islice
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.core.management import CommandError, call_command

from ingestion.articles.incoming import IncomingArticle
from ingestion.articles.storing import store_articles
from ingestion.models import Post
from linking.models import Pair
from newsrooms.api.models import Token
from newsrooms.api.pagination import InQueryOrder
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


@pytest.fixture
def get(client):
    headers = {"Authorization": f"Token {Token(name='tests').issue()}"}
    return lambda path, **query: client.get(f"/api/v1/{path}", query, headers=headers)


def results(response):
    assert response.status_code == 200
    return response.json()["results"]


def every_row(get, path):
    page = get(path).json()
    yield from page["results"]
    while page["next"]:
        page = get(path, **dict(parse_qsl(urlsplit(page["next"]).query))).json()
        yield from page["results"]


@pytest.mark.parametrize("path", PATHS)
def test_everything_needs_a_token(client, admin_client, get, article, path):
    path = path.format(id=article.pk)
    assert get(path).status_code == 200
    assert client.get(f"/api/v1/{path}").status_code == 401
    assert admin_client.get(f"/api/v1/{path}").status_code == 401
    Token.objects.all().delete()
    assert get(path).status_code == 401


def test_create_token_prints_only_a_token_that_is_not_stored(client, capsys):
    call_command("create_token", "CMS")
    (secret,) = capsys.readouterr().out.splitlines()
    response = client.get("/api/v1/articles/", headers={"Authorization": f"Token {secret}"})
    assert response.status_code == 200
    assert secret.removeprefix("itk_") not in str(Token.objects.values().get())


def test_a_token_needs_a_name():
    with pytest.raises(CommandError, match="name"):
        call_command("create_token", " ")


def test_an_articles_hashtags_come_best_first(get, article):
    best, other, *_ = results(get(f"articles/{article.pk}/hashtags/"))
    assert (best["tag"], best["spelling"], best["recommended"]) == (
        "ferrystrike",
        "FerryStrike",
        True,
    )
    assert best["score"] > other["score"]
    assert results(get(f"articles/{article.pk}/hashtags/", recommended="true")) == [best]


@pytest.mark.parametrize("tag", ["ferrystrike", "FerryStrike", "%23FERRYSTRIKE"])
def test_a_hashtags_articles_come_by_score(get, article, tag):
    first, second = results(get(f"hashtags/{tag}/articles/"))
    assert (first["id"], first["title"], first["url"]) == (article.pk, HEADLINE, article.url)
    assert first["score"] > second["score"]


def test_an_article_is_found_by_any_form_of_its_address(get, article):
    shared = article.url.replace("https://", "http://www.") + "/?utm_source=x"
    assert [found["id"] for found in results(get("articles/", url=shared))] == [article.pk]
    assert results(get("articles/", url="https://lantern.example/other")) == []


def test_hashtags_and_clusters(get, article):
    paired = sorted(set(Pair.objects.values_list("hashtag__name", flat=True)))
    assert [found["tag"] for found in results(get("hashtags/"))] == paired
    assert "ferrystrike" in paired
    assert "elsewhere" not in paired
    (cluster,) = results(get("clusters/"))
    assert (cluster["tag"], cluster["size"]) == ("ferrystrike", 2)
    assert cluster["articles"] == results(get("hashtags/ferrystrike/articles/"))


@pytest.mark.parametrize(
    ("path", "query", "status"),
    [
        (f"articles/{10**30}/hashtags/", {}, 404),
        ("articles/abc/", {}, 404),
        ("", {}, 404),
        ("hashtags/unknown/articles/", {}, 404),
        ("hashtags/a%00b/articles/", {}, 404),
        ("articles/", {"url": "not a url"}, 400),
        ("articles/", {"url": ""}, 400),
        ("articles/", {"cursor": "cD1ub25zZW5zZQ=="}, 404),
        ("hashtags/ferrystrike/articles/", {"recommended": "perhaps"}, 400),
    ],
)
def test_bad_requests_get_an_explanation(get, article, path, query, status):
    response = get(path, **query)
    assert response.status_code == status
    assert response.json()


@pytest.mark.parametrize("path", [path for path in PATHS if path != "articles/{id}/"])
def test_pages_hold_every_row_once_even_among_ties(get, article, path, monkeypatch):
    make_posts(*["Whale in the estuary #whale"] * 3)
    for _ in range(3):
        make_article()
        make_article("Whale in the estuary", ["whale", "estuary"])
    rank_due()
    path = path.format(id=article.pk)
    whole = results(get(path))
    monkeypatch.setattr(InQueryOrder, "page_size", 1)
    rows = list(every_row(get, path))
    assert rows == whole
    assert len(rows) > 1


@pytest.mark.parametrize("path", PATHS)
def test_queries_do_not_grow_with_rows(get, article, path, django_assert_max_num_queries):
    for _ in range(10):
        make_article()
    rank_due()
    with django_assert_max_num_queries(6):
        get(path.format(id=article.pk))


def test_paging_ends_when_over_a_thousand_articles_share_a_date(get):
    items = [IncomingArticle(f"https://lantern.example/n{n}", HEADLINE) for n in range(1250)]
    store_articles(items, NOW, feed=None, fetch_pages=False)
    ids = [article["id"] for article in islice(every_row(get, "articles/"), 2000)]
    assert len(ids) == len(set(ids)) == 1250


def test_a_recommendation_is_explained_and_x_posts_are_only_links(get):
    for number, text in enumerate(FERRY_VOICES[:3]):
        network = "mastodon" if number else "x"
        link = f"https://posts.example/{number}"
        make_posts(f"{text} #FerryStrike", network=network, url=link, author_handle=f"p{number}")
    article = make_article()
    rank_due()
    reply = get(f"articles/{article.pk}/hashtags/").json()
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
    (best,) = results(get(f"articles/{article.pk}/hashtags/"))
    assert [post["network"] for post in best["examples"]] == ["x"]


def test_an_article_without_hashtags_says_why_once_it_is_ranked(get):
    path = f"articles/{make_article().pk}/hashtags/"
    waiting = get(path).json()
    assert (waiting["as_of"], waiting["why_nothing"]) == (None, None)
    rank_due()
    assert get(path).json()["why_nothing"]["code"] == "no_source"
