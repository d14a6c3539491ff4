import pytest
from django.apps import apps
from django.utils import timezone

from linking.models import PostVector
from newsrooms.api.models import Token
from tests.factories import DAY, FERRY_VOICES, HEADLINE, HOUR, make_posts

pytestmark = pytest.mark.django_db

PATH = "/api/v1/suggest/"


@pytest.fixture
def suggest(client):
    headers = {"Authorization": f"Token {Token(name='tests').issue()}"}
    return lambda body: client.post(PATH, body, "application/json", headers=headers)


def talk(ago):
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES), at=timezone.now() - ago)


def test_a_draft_is_ranked_and_nothing_of_it_is_stored(suggest):
    def rows():
        return {
            model: model.objects.count() for model in apps.get_models() if model is not PostVector
        }

    talk(HOUR)
    before = rows()
    reply = suggest({"title": HEADLINE, "summary": "<p>Crews have walked out.</p>"}).json()
    (best,) = reply["results"]
    assert (best["spelling"], best["recommended"], len(best["examples"])) == (
        "FerryStrike",
        True,
        3,
    )
    assert (reply["ranker"], reply["why_nothing"]) == ("meaning", None)
    assert rows() == before


def test_only_the_last_two_days_count(suggest):
    talk(2.1 * DAY)
    reply = suggest({"title": HEADLINE}).json()
    assert (reply["results"], reply["why_nothing"]["code"]) == ([], "no_source")


def test_the_newsrooms_chosen_ranker_is_used(suggest, settings):
    settings.RANKER = "paper"
    assert suggest({"title": HEADLINE}).json()["ranker"] == "paper"


@pytest.mark.parametrize(
    "title", ["?!", "🙂", '\'); DROP TABLE x; -- {"a"} %s \\', "渡轮罢工", "x" * 500]
)
def test_any_text_is_a_headline(suggest, title):
    talk(HOUR)
    assert suggest({"title": title, "summary": None}).json()["why_nothing"]


@pytest.mark.parametrize(
    "body",
    [
        {},
        [],
        "{",
        pytest.param("[" * 100_000, id="deep"),
        {"title": " "},
        {"title": "a\0b"},
        {"title": "x" * 501},
        {"title": ["Ferry"]},
    ],
)
def test_a_bad_draft_is_refused_with_a_reason(suggest, body):
    response = suggest(body)
    assert (response.status_code, bool(response.json())) == (400, True)


def test_it_needs_a_token(admin_client):
    assert admin_client.post(PATH, {"title": HEADLINE}, "application/json").status_code == 401
