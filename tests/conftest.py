import os

import dj_database_url
import hypothesis
import pytest
from django.db import connection

from ingestion.base.language_model import language_model
from ingestion.models import Feed, Outlet
from newsrooms.local.home import Home
from newsrooms.local.services import embedded_services
from newsrooms.local.standins.site import NewsSite
from newsrooms.local.standins.x import XStandIn
from tests.factories import NOW

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

# Whatever newsroom the developer's shell points at is none of the tests' business.
for variable in (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "INTHEKNOW_X_TOKEN",
    "INTHEKNOW_MASTODON_TOKEN",
):
    os.environ.pop(variable, None)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """Real PostgreSQL and Valkey, started the way the product starts them."""
    with embedded_services(Home(tmp_path_factory.mktemp("services"))):
        embedded = dj_database_url.parse(os.environ["DATABASE_URL"])
        connection.settings_dict.update(
            {name: embedded[name] for name in ("NAME", "USER", "PASSWORD", "HOST", "PORT")}
        )
        yield


@pytest.fixture(scope="session")
def nlp():
    return language_model()


@pytest.fixture
def site():
    with NewsSite() as site:
        yield site


@pytest.fixture
def x():
    with XStandIn() as x:
        yield x


@pytest.fixture
def feed(db, site):
    outlet = Outlet.objects.create(name="The Lantern")
    return Feed.objects.create(outlet=outlet, url=site.feed_url, poll_at=NOW)
