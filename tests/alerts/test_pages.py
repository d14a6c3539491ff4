"""The inbox, rules, an article's reaction, and the same in the API."""

import pytest

from ingestion.models import Article
from linking.reaction.models import Surge
from newsrooms.alerts.models import Alert, Rule
from newsrooms.alerts.models.rules import DEFAULT_RULE
from newsrooms.alerts.watching import watch
from newsrooms.api.models import Token
from tests.alerts.test_raising import one_story
from tests.desk import HOSTILE, staff_client, url
from tests.factories import DAY, FERRY_VOICES, HEADLINE, HOUR, MINUTE, NOW, make_article
from tests.reaction_factories import crowd

pytestmark = pytest.mark.django_db

RULE = {"name": "Sport", "sensitivity": 4, "least_people": 15, "daily_cap": 10}


@pytest.fixture
def alert(monkeypatch):
    monkeypatch.setattr("django.utils.timezone.now", lambda: NOW)
    Rule.objects.update_or_create(name=DEFAULT_RULE, defaults={"watching_since": NOW - HOUR})
    article = make_article(f"{HEADLINE} {HOSTILE}", at=NOW - HOUR)
    crowd(40, FERRY_VOICES, links=[article.url], network="mastodon")
    return watch(NOW)[0]


def test_the_home_page_and_the_alerts_own_page_tell_the_news(admin_client, alert):
    home, page = (admin_client.get(path).text for path in ("/admin/", alert.get_absolute_url()))
    for text in (home, page):
        assert "40 people in 30 minutes, 20 times the usual" in text
        assert HOSTILE not in text
    assert page.count("<blockquote") == 3


def test_an_alerts_page_says_how_it_stands_now_and_who_else_has_the_story(admin_client, alert):
    page = admin_client.get(alert.get_absolute_url()).text
    assert all(part in page for part in ("Sharing, last 30", "No other article", alert.article.url))
    assert f"links_to={alert.article_id}" in page
    one_story(alert.article, make_article("Islanders are stranded"))
    assert "Islanders are stranded" in admin_client.get(alert.get_absolute_url()).text


def test_the_rules_say_where_their_alerts_go(admin_client, rule, web):
    sport = Rule.objects.create(name="Sport")
    web.channel(is_active=False)
    hurling = web.channel()
    hurling.rules.add(sport, rule)
    Rule.objects.create(name="Unheard")
    everything = web.channel()
    assert admin_client.get(url(Rule, "changelist")).text.count(f"{everything}") == 3
    everything.delete()
    page = admin_client.get(url(Rule, "changelist")).text
    assert (page.count(f"{hurling}"), page.count("The inbox only")) == (2, 1)


def test_an_alert_is_acknowledged_rated_and_muted(admin_client, admin_user, alert):
    for answer in ("acknowledge", "useful", "mute"):
        admin_client.post(url(Alert, "answer", alert.pk), {"answer": answer})
    assert Alert.objects.filter(acknowledged_by=admin_user, is_useful=True, is_muted=True).exists()
    assert admin_client.post(url(Alert, "answer", alert.pk), {"answer": "?"}).status_code == 400
    assert "40 people in 30" not in admin_client.get("/admin/").text
    assert "1 of 1" in admin_client.get(url(Rule, "changelist")).text


def test_someone_who_may_only_look_changes_nothing(client, django_user_model, alert):
    viewer = staff_client(client, django_user_model, "view_alert", "view_rule")
    assert "<blockquote" not in viewer.get(alert.get_absolute_url()).text
    assert viewer.post(url(Alert, "answer", alert.pk), {"answer": "mute"}).status_code == 403
    assert viewer.post(url(Rule, "preview"), RULE).status_code == 403


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({}, "Would have fired 1 time in the last 7 days"),
        ({"words": "whale"}, "Would have fired 0 times"),
        ({"least_people": 1}, "greater than or equal to 5"),
        ({"words": "the"}, "too common"),
    ],
)
def test_an_unsaved_rule_is_previewed(admin_client, alert, change, shown):
    page = admin_client.post(url(Rule, "preview"), RULE | change).text
    assert shown in page
    assert HOSTILE not in page


def test_a_preview_of_very_many_surges_passes_over_moments_and_says_so(
    admin_client, alert, monkeypatch
):
    monkeypatch.setattr("newsrooms.alerts.previewing.MOST_SURGES", 10)
    figures = {"people": 20, "multiple": 6, "is_estimate": False, "is_partial": False}
    for day in (1, 2, 3):
        article, start = make_article(f"Report {day}", [], NOW - 4 * DAY), NOW - day * DAY
        Surge.objects.bulk_create(
            Surge(article=article, kind="sharing", at=start + n * MINUTE, post_ids=[], **figures)
            for n in range(0, 30, 2)
        )
    page = admin_client.post(url(Rule, "preview"), RULE | {"words": "report"}).text
    assert "Would have fired about 3 times" in page


@pytest.mark.parametrize(("until", "problem"), [("", "or neither"), ("22:00", "the same time")])
def test_quiet_hours_that_would_never_be_quiet_are_refused(admin_client, until, problem):
    hours = {"quiet_from": "22:00", "quiet_until": until}
    assert problem in admin_client.post(url(Rule, "add"), RULE | hours).text


def test_an_articles_page_shows_its_reaction(admin_client, alert):
    page = admin_client.get(url(Article, "change", alert.article_id)).text
    for part in ("20× the usual", "Most:&nbsp;40", "Best posts", "not collected"):
        assert part in page


def test_the_api_gives_alerts_and_reaction(client, alert, django_assert_max_num_queries):
    headers = {"Authorization": f"Token {Token(name='tests').issue()}"}
    with django_assert_max_num_queries(9):
        (listed,) = client.get("/api/v1/alerts/", headers=headers).json()["results"]
    assert (listed["kind"], listed["people"], len(listed["posts"])) == ("sharing", 40, 3)
    path = f"/api/v1/articles/{alert.article_id}/reaction/"
    reaction = client.get(path, headers=headers).json()
    assert (
        reaction["latest"]["sharing"]
        == reaction["series"][-1]["sharing"]
        == reaction["sharers"]
        == 40
    )
    assert client.get(path).status_code == client.get("/api/v1/alerts/").status_code == 401
