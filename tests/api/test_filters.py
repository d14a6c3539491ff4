import json

import pytest
from django.utils.http import urlsafe_base64_encode

from ingestion.models import ShortLink
from linking.models import Pair
from linking.stories.editing import add_article, merge_stories
from newsrooms.alerts.models import Alert
from tests.factories import DAY, HOUR, NOW, make_article
from tests.story_factories import STRIKE, WHALE, give_tags, publish, story_of

pytestmark = pytest.mark.django_db

BETWEEN = (NOW - HOUR).isoformat()


@pytest.fixture
def articles():
    ours = make_article(url="https://lantern.example/news/ferry", section="Transport")
    rivals, whale = publish(STRIKE, "rival", at=NOW - DAY), publish(WHALE, at=NOW - 2 * DAY)
    add_article(rivals, add_article(ours, None))
    add_article(whale, None)
    give_tags(ours, "ferry", "harbour")
    give_tags(rivals, "ferry")
    give_tags(whale, "whale")
    Pair.objects.filter(article=rivals).update(score=0.6)
    return {"ours": ours, "rivals": rivals, "whale": whale}


@pytest.mark.parametrize(
    ("path", "query", "expected"),
    [
        ("articles/", {"tag": "#Ferry"}, ["ours", "rivals"]),
        ("articles/", {"tag": "unheard"}, []),
        ("articles/", {"outlet": "Rival.example"}, ["rivals"]),
        ("articles/", {"ours": "false"}, ["rivals"]),
        ("articles/", {"ours": "true", "tag": "ferry"}, ["ours"]),
        ("articles/", {"section": "Transport"}, ["ours"]),
        ("articles/", {"published_after": BETWEEN}, ["ours"]),
        ("articles/", {"published_before": "2026-06-14"}, ["whale"]),
        ("articles/", {"published_after": "2026-06-16T10:00:00+23:00"}, ["ours"]),
        ("articles/", {"story": 10**30}, []),
        ("articles/", {"url": "https://lantern.example/other"}, []),
        ("hashtags/ferry/articles/", {"min_score": 0.9}, ["ours"]),
        ("hashtags/ferry/articles/", {"ours": "false"}, ["rivals"]),
        ("hashtags/ferry/articles/", {"published_after": BETWEEN}, ["ours"]),
        ("hashtags/ferry/articles/", {"published_before": BETWEEN}, ["rivals"]),
        ("hashtags/ferry/articles/", {"recommended": "false"}, []),
    ],
)
def test_articles_are_filtered(api, articles, path, query, expected):
    assert api.ids(path, **query) == [articles[name].pk for name in expected]


def test_an_article_is_found_by_any_form_of_its_address(api, articles):
    ShortLink.objects.create(key="bit.ly/x", targets=["lantern.example/news/ferry"], seen_at=NOW)
    for url in (
        "http://www.lantern.example/news/ferry/?utm_source=x#top",
        "https://m.lantern.example/news/ferry/amp",
        "lantern.example/news/ferry",
        "https://bit.ly/x",
    ):
        assert api.ids("articles/", url=url) == [articles["ours"].pk]


def test_stories_hashtags_and_clusters_are_filtered(api, articles):
    strike, whale = story_of(articles["ours"]), story_of(articles["whale"])
    assert api.ids("stories/", min_size=2) == api.ids("stories/", tag="harbour") == [strike.pk]
    assert [len(api.ids("stories/", min_size=size)) for size in (1, 3, 10**30)] == [2, 0, 0]
    assert api.ids("stories/", latest_after=BETWEEN) == [strike.pk]
    assert api.ids("stories/", latest_before=BETWEEN) == [whale.pk]
    assert [tag["tag"] for tag in api.results("hashtags/", starts_with="HAR")] == ["harbour"]
    assert [len(api.results("clusters/", min_size=size)) for size in (2, 3)] == [1, 0]
    assert api.ids("articles/", story=whale.pk) == [articles["whale"].pk]
    merge_stories([strike, whale])
    assert len(api.ids("articles/", story=whale.pk)) == 3


def test_alerts_are_filtered_in_a_fixed_number_of_queries(
    api, articles, django_assert_max_num_queries
):
    ids = []
    for article, kind in zip(articles.values(), ["sharing", "discussion", "sharing"], strict=True):
        times = dict.fromkeys(["raised_at", "last_surged_at"], article.published_at)
        alert = Alert.objects.create(kind=kind, article=article, people=20, multiple=5, **times)
        alert.articles.set([article, articles["ours"]])
        ids.append(alert.pk)
    with django_assert_max_num_queries(7):
        assert api.ids("alerts/") == ids
    assert api.ids("alerts/", kind="discussion") == [ids[1]]
    assert api.ids("alerts/", article=articles["whale"].pk) == [ids[2]]
    assert api.ids("alerts/", raised_after=BETWEEN) == ids[:1]
    assert api.ids("alerts/", raised_before=BETWEEN) == ids[1:]


def cursor(position):
    return urlsafe_base64_encode(json.dumps(position).encode())


@pytest.mark.parametrize(
    ("path", "query"),
    [
        ("articles/", {"outlets": "lantern.example"}),
        ("articles/", {"url": "not a url"}),
        ("articles/", {"url": ""}),
        ("articles/", {"tag": ["a", "b"]}),
        ("articles/", {"tag": "two words"}),
        ("articles/", {"ours": "ture"}),
        ("articles/", {"story": "1.5"}),
        ("articles/", {"section": "a\0b"}),
        ("articles/", {"published_after": "yesterday"}),
        ("articles/", {"published_after": "0001-01-01T00:00:00+14:00"}),
        ("articles/", {"limit": 101}),
        ("articles/", {"cursor": cursor({"-published_at": "2026-01-01T00:00+23:00", "-id": 1})}),
        ("articles/", {"cursor": cursor({"-published_at": None, "-id": [1]})}),
        ("articles/", {"cursor": cursor(["-published_at", "-id"])}),
        ("articles/", {"cursor": "nonsense"}),
        ("articles/", {"cursor": cursor({"name": "ferry"})}),
        ("articles/", {"cursor": cursor({"-published_at": "soon", "-id": 1})}),
        ("articles/1/", {"tag": "ferry"}),
        ("hashtags/", {"cursor": cursor({"name": "a\0b"})}),
        ("hashtags/ferry/articles/", {"min_score": 50}),
        ("hashtags/ferry/articles/", {"verdict": "liked"}),
        ("stories/", {"min_size": 0}),
        ("alerts/", {"kind": "share"}),
        ("changes/", {"since": "latest"}),
        ("changes/", {"cursor": "12"}),
    ],
)
def test_a_mistyped_filter_or_value_is_refused_by_name(api, articles, path, query):
    response = api.get(path, **query)
    assert response.status_code == 400
    assert (response.json()["code"], [*response.json()["problems"]]) == ("invalid", [*query])


@pytest.mark.parametrize(
    "path",
    [f"articles/{10**30}/hashtags/", "articles/abc/", "", "hashtags/a%00b/articles/", "stories/0/"],
)
def test_what_does_not_exist_is_not_found(api, path):
    response = api.get(path)
    assert (response.status_code, response.json()["code"]) == (404, "not_found")
