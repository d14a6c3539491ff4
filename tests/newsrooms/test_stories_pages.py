import pytest
from django.contrib.admin.models import LogEntry
from django.db import connection
from django.test.utils import CaptureQueriesContext

from ingestion.models import Hashtag
from linking.stories.editing import merge_stories
from linking.stories.models import Lead, Story
from newsrooms.api.models import Token
from tests.desk import HOSTILE, staff_client, url
from tests.factories import NOW
from tests.story_factories import (
    STRIKE,
    STRIKE_AGAIN,
    WHALE,
    give_tags,
    group_due,
    publish,
    story_of,
)

pytestmark = pytest.mark.django_db

MISSING = url(Lead, "changelist")


@pytest.fixture
def articles():
    articles = [publish(STRIKE), publish(STRIKE_AGAIN, "courier"), publish(WHALE, "courier")]
    give_tags(articles[0], "ferrystrike")
    group_due()
    return articles


@pytest.fixture
def strike(articles):
    return story_of(articles[0])


@pytest.fixture
def whale(articles):
    return story_of(articles[2])


@pytest.fixture
def lead(articles, whale):
    return Lead.objects.create(story=whale, nearest=articles[0], nearness=0.5, checked_at=NOW)


@pytest.fixture
def api(client):
    headers = {"Authorization": f"Token {Token(name='CMS').issue()}"}
    return lambda path: client.get(f"/api/v1/{path}", headers=headers, follow=True)


def logged():
    return list(LogEntry.objects.order_by("pk").values_list("change_message", flat=True))


def test_an_article_links_to_its_story_which_shows_timeline_and_tags(
    admin_client, articles, strike
):
    page = url(Story, "change", strike.pk)
    assert page in admin_client.get(url(type(articles[0]), "change", articles[0].pk)).text
    text = admin_client.get(page).text
    assert all(part in text for part in (STRIKE_AGAIN[0], "courier.example", "#ferrystrike"))
    assert WHALE[0] not in text


@pytest.mark.parametrize("coverage", ["several", "ours"])
def test_the_list_is_filtered_by_coverage(admin_client, strike, whale, coverage):
    text = admin_client.get(url(Story, "changelist"), {"coverage": coverage}).text
    assert url(Story, "change", strike.pk) in text
    assert url(Story, "change", whale.pk) not in text


def test_a_merge_is_logged_and_the_old_address_redirects(admin_client, strike, whale):
    old, kept = url(Story, "change", whale.pk), url(Story, "change", strike.pk)
    merged = admin_client.post(url(Story, "merge", strike.pk), {"other": f"http://desk{old}"})
    assert merged.url == admin_client.get(old).url == kept
    assert logged()[0] == f"Merged into story {strike.pk}."
    assert old not in admin_client.get(url(Story, "changelist")).text


def test_stories_merge_from_the_list(admin_client, strike, whale):
    chosen = {"action": "merge_selected", "_selected_action": [strike.pk, whale.pk]}
    admin_client.post(url(Story, "changelist"), chosen)
    assert strike.memberships.count() == 3


def test_a_split_is_logged(admin_client, articles, strike):
    admin_client.post(url(Story, "split", strike.pk), {"articles": [articles[1].pk]})
    assert logged()[0] == f"Split 1 article off as story {story_of(articles[1]).pk}."
    assert strike.memberships.count() == 1


def test_a_story_is_renamed_and_its_name_stays_text(admin_client, whale, lead):
    admin_client.post(url(Story, "change", whale.pk), {"name": HOSTILE})
    for page in (url(Story, "change", whale.pk), url(Story, "changelist"), MISSING):
        text = admin_client.get(page).text
        assert "alert(1)" in text
        assert HOSTILE not in text


@pytest.mark.parametrize("value", ["", "ferry", "9" * 30, "999999", "\x00", "²"])
def test_bad_input_gets_a_message(admin_client, strike, value):
    for edit, field, message in (("merge", "other", "Give the"), ("split", "articles", "Tick the")):
        page = admin_client.post(url(Story, edit, strike.pk), {field: value}, follow=True)
        assert message in page.text
    assert logged() == []


def test_someone_who_may_only_look_changes_nothing(client, django_user_model, strike, whale, lead):
    viewer = staff_client(client, django_user_model, "view_story", "view_lead")
    assert "Merge with" not in viewer.get(url(Story, "change", strike.pk)).text
    assert "Dismiss " not in viewer.get(MISSING).text
    edits = [url(Story, edit, strike.pk) for edit in ("merge", "split", "change")]
    for edit in (*edits, url(Lead, "dismiss", lead.pk)):
        assert viewer.post(edit, {"other": whale.pk, "name": "Mine"}).status_code == 403
    chosen = {"action": "merge_selected", "_selected_action": [strike.pk, whale.pk]}
    viewer.post(url(Story, "changelist"), chosen)
    assert Story.objects.standing().count() == 2


def test_leads_need_permission_to_be_seen(client, django_user_model):
    assert client.get(MISSING).status_code == 302
    assert staff_client(client, django_user_model).get(MISSING).status_code == 403


def test_a_lead_says_why_and_can_be_dismissed_and_restored(admin_client, lead):
    text = admin_client.get(MISSING).text
    assert all(part in text for part in (WHALE[0], "Covered by courier.example", STRIKE[0]))
    assert admin_client.get(url(Lead, "dismiss", lead.pk)).status_code == 405
    assert "Covered by" not in admin_client.post(url(Lead, "dismiss", lead.pk), follow=True).text
    assert "Covered by" in admin_client.get(f"{MISSING}?dismissed").text
    assert "Covered by" in admin_client.post(url(Lead, "restore", lead.pk), follow=True).text
    assert logged() == ["Dismissed.", "Restored."]


def test_queries_do_not_grow_with_a_story_or_with_leads(admin_client, api, strike, lead):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(url(Story, "change", strike.pk))
            admin_client.get(MISSING)
            for path in ("stories/", f"stories/{strike.pk}/", "articles/"):
                api(path)
        return len(captured)

    queries()  # fills Django's caches
    few = queries()
    for number in range(4):
        give_tags(publish(STRIKE, f"outlet{number}"), f"tag{number}")
    group_due()
    for subject in ({"story": strike}, *({"hashtag": tag} for tag in Hashtag.objects.all())):
        Lead.objects.create(**subject, nearest=lead.nearest, nearness=0.5, checked_at=NOW)
    assert strike.memberships.count() == 6
    assert queries() == few


def test_the_api_gives_stories_and_follows_a_merge(api, articles, strike, whale):
    listed = api("stories/").json()["results"]
    assert [(s["id"], s["size"], s["outlets"]) for s in listed] == [
        (whale.pk, 1, 1),
        (strike.pk, 2, 2),
    ]
    assert api(f"articles/{articles[2].pk}/").json()["story"] == whale.pk
    assert api(f"articles/{publish(WHALE).pk}/").json()["story"] is None
    merge_stories([strike, whale])
    story = api(f"stories/{whale.pk}/").json()
    assert (story["id"], story["name"]) == (strike.pk, STRIKE[0])
    assert [article["id"] for article in story["articles"]] == [a.pk for a in articles]
    assert [(tag["tag"], tag["new"]) for tag in story["hashtags"]] == [("ferrystrike", False)]
    assert api("stories/0/").status_code == 404
