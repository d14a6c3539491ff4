"""Every address and action, as each role and as nobody. Who may use which is in expectations.py."""

from copy import deepcopy
from dataclasses import replace
from functools import wraps
from typing import NamedTuple

import pytest
from django.apps import apps
from django.contrib import admin
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLPattern, URLResolver, get_resolver, resolve
from django.utils.regex_helper import normalize

from ingestion.models import Article, Feed, Hashtag
from labeling.models import Label
from linking.stories.models import Lead
from linking.versions.switching import set_threshold
from newsrooms.alerts.models import Channel
from newsrooms.people.roles import Role
from tests.desk import url
from tests.factories import NOW
from tests.newsrooms.test_admin import SECRET, newsroom, source  # noqa: F401
from tests.people import expectations as expected
from tests.people.conftest import client_of, make_user
from tests.people.expectations import Methods

pytestmark = pytest.mark.django_db

VISITORS = ["nobody", *Role.values]  # in the order of the levels in expectations.py
WRITES = ("INSERT", "UPDATE", "DELETE")


class Address(NamedTuple):
    route: str
    regex: str
    pattern: URLPattern

    @property
    def key(self):
        return self.pattern.name or self.route

    @property
    def model(self):
        found = (m for m in admin.site._registry if f"/{m._meta.model_name}/" in self.route)
        return next(found, None)

    def path(self):
        template, names = normalize(self.regex)[-1]
        first = (self.model or Article).objects.earliest("pk").pk
        path = "/" + template % {name: expected.ARGUMENTS.get(name, first) for name in names}
        assert resolve(path).func == self.pattern.callback, f"{path} misses {self.key}"
        return f"{path}?{expected.QUERIES.get(self.key, '')}"

    def least_roles(self):
        """None if nothing says who may use it."""
        least = expected.PAGES.get(self.key, self._by_rule())
        return Methods(least, least) if isinstance(least, int) else least

    def _by_rule(self):
        if self.route.startswith("api/v1/"):
            return expected.TOKEN
        if not (rights := self.model and expected.MODELS.get(self.model._meta.label_lower)):
            return None
        return {
            "": rights.view,
            "csv/": rights.view,
            "add/": rights.add,
            "<path:object_id>/": expected.VIEWER,  # only leads to the next
            "<path:object_id>/change/": Methods(rights.view, rights.change),
            "<path:object_id>/history/": rights.view,
            "<path:object_id>/delete/": rights.delete,
        }.get(f"/{self.route}".removeprefix(_folder(self.model)))


def _folder(model):
    return f"/admin/{model._meta.app_label}/{model._meta.model_name}/"


def addresses(resolver=None, route="", regex=""):
    for entry in (resolver or get_resolver()).url_patterns:
        longer = (route + str(entry.pattern), regex + entry.pattern.regex.pattern.lstrip("^"))
        if isinstance(entry, URLResolver):
            yield from addresses(entry, *longer)
        else:
            yield Address(*longer, entry)


def actions():
    """The model, the action's name, and the least role or None."""
    for model, page in admin.site._registry.items():
        label = model._meta.label_lower
        for name in (action.name for action in page._get_base_actions()):
            if name == "delete_selected" and label in expected.MODELS:
                yield model, name, expected.MODELS[label].delete
            else:
                yield model, name, expected.ACTIONS.get(f"{label} {name}")


class Outcome(NamedTuple):
    response: object
    text: str
    has_written: bool

    @property
    def is_refused(self):
        to_log_in = self.response.get("Location", "").startswith("/admin/login/?next=")
        return to_log_in or self.response.status_code in (401, 403)


def attempt(client, method, path, data=None):
    """Leaves the database, and the client's log-in, as they were."""
    cookies = deepcopy(client.cookies)
    connection.queries_log.clear()
    with transaction.atomic(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(path, data)
        text = response.getvalue().decode()
        transaction.set_rollback(True)
    client.cookies = cookies
    writes = [query["sql"] for query in queries if query["sql"].startswith(WRITES)]
    return Outcome(response, text, any("django_session" not in sql for sql in writes))


@pytest.fixture
def rows(newsroom, site):  # noqa: F811
    Feed.objects.update(url=site.feed_url.replace("//", f"//desk:{SECRET}@"))
    Channel.objects.update(address=f"{site.feed_url}/{SECRET}", may_be_private=True)
    Lead.objects.create(hashtag=Hashtag.objects.first(), nearness=0.5, checked_at=NOW)
    set_threshold(0.6, "ana", NOW)  # makes a ranker version
    User.objects.create_user("invited")


@pytest.fixture(params=VISITORS)
def visitor(request, rows):
    """A client, and the level of its role."""
    if request.param == "nobody":
        return Client(), expected.ANYONE
    user = make_user(request.param)
    Label.objects.filter(pk=Label.objects.earliest("pk").pk).update(who=user.username)
    return client_of(user), VISITORS.index(request.param)


def test_everything_has_an_expectation_and_none_is_left_over():
    assert [address.key for address in addresses() if address.least_roles() is None] == []
    assert [(model, name) for model, name, least in actions() if least is None] == []
    assert expected.PAGES.keys() <= {address.key for address in addresses()}
    assert expected.ACTIONS.keys() <= {f"{m._meta.label_lower} {name}" for m, name, _ in actions()}
    assert set(map(apps.get_model, expected.MODELS)) == admin.site._registry.keys()


def test_every_address(visitor):
    client, level = visitor
    faults = []
    for address in addresses():
        path, least = address.path(), address.least_roles()._asdict()
        tried = {method: attempt(client, method, path) for method in least}
        answered = {m: each for m, each in tried.items() if each.response.status_code != 405}
        assert answered, f"{path} takes neither GET nor POST"
        for method, outcome in answered.items():
            request = f"{method} {path} ({outcome.response.status_code})"
            if outcome.is_refused != (level < least[method]):
                faults.append(f"{request} was {'refused' if outcome.is_refused else 'allowed'}")
            if outcome.is_refused and outcome.has_written:
                faults.append(f"{request} changed something, though it was refused")
            if SECRET in outcome.text and level < expected.ADMINISTRATOR:
                faults.append(f"{request} showed a secret")
    assert not faults, "\n".join(faults)


def test_every_action(visitor, monkeypatch):
    client, level = visitor
    ran = []
    for page in admin.site._registry.values():
        monkeypatch.setattr(page, "_get_base_actions", _noting(page._get_base_actions, ran))
    allowed = []
    for model, name, least in list(actions()):
        chosen = {"action": name, "index": 0, "_selected_action": model.objects.earliest("pk").pk}
        attempt(client, "post", url(model, "changelist"), chosen)
        allowed += [(model, name)] * (level >= least)
    assert ran == allowed


def _noting(get_actions, ran):
    """Django answers a forbidden action with the list, so only running it tells them apart."""

    def noted(action):
        @wraps(action.func)
        def run(page, request, rows):
            ran.append((page.model, action.name))
            return action.func(page, request, rows)

        return replace(action, func=run)

    return lambda **where: list(map(noted, get_actions(**where)))
