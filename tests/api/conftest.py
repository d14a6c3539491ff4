import pytest
from django.utils import timezone

from newsrooms.alerts.models import Rule
from newsrooms.alerts.watching import watch
from tests.api.calling import Api
from tests.factories import FERRY_VOICES, HOUR, make_posts, rank_due
from tests.reaction_factories import crowd
from tests.story_factories import STRIKE, STRIKE_AGAIN, group_due, publish


@pytest.fixture
def api(db):
    return Api()


@pytest.fixture
def cms(db):
    return Api(can_write=True)


@pytest.fixture
def news(db):
    """A story of the last hour, with something for every call to answer."""
    now = timezone.now()
    Rule.objects.create(name="Everything", watching_since=now - HOUR)
    make_posts(*(f"{text} #FerryStrike" for text in FERRY_VOICES), at=now - HOUR)
    article = publish(STRIKE, at=now - HOUR)
    publish(STRIKE_AGAIN, "rival", at=now - HOUR)
    rank_due(now)
    group_due(now)
    crowd(40, FERRY_VOICES, end=now, links=[article.url], network="mastodon")
    assert watch(now)
    return article
