"""Tokens, throttling and the size of a request."""

import re
import socket
from urllib.parse import urlsplit

import pytest
from django.core.management import CommandError, call_command

from newsrooms.api.errors import LARGEST_REQUEST
from newsrooms.api.models import Token
from newsrooms.api.urls import urlpatterns
from tests.api.calling import Api
from tests.desk import url
from tests.factories import MINUTE, NOW, on_other_connections

pytestmark = pytest.mark.django_db

ARTICLE = {"url": "https://lantern.example/a", "title": "Ferry strike"}


@pytest.fixture
def clock(monkeypatch):
    def set_to(now):
        monkeypatch.setattr("django.utils.timezone.now", lambda: now)

    set_to(NOW + MINUTE / 4)
    return set_to


def test_only_the_manual_is_open_without_a_token(client, admin_client):
    paths = [re.sub("<.*?>", "1", str(route.pattern)) for route in urlpatterns[:-1]]
    for caller in (client, admin_client):
        unrefused = {
            path
            for path in paths
            for call in (caller.get, caller.post, caller.options)
            if call(f"/api/v1/{path}").status_code != 401
        }
        assert unrefused == {"docs/", "schema/"}


@pytest.mark.parametrize(("options", "status"), [([], 403), (["--write"], 201)])
def test_create_token_prints_only_a_token_that_is_not_stored(client, capsys, options, status):
    call_command("create_token", "CMS", *options)
    (secret,) = capsys.readouterr().out.splitlines()
    client.defaults["HTTP_AUTHORIZATION"] = f"Token {secret}"
    assert client.get("/api/v1/articles/").status_code == 200
    assert client.post("/api/v1/articles/", ARTICLE, "application/json").status_code == status
    assert secret.removeprefix("itk_") not in str(Token.objects.values().get())


def test_a_token_needs_a_name():
    with pytest.raises(CommandError, match="name"):
        call_command("create_token", " ")


def test_the_desk_shows_a_tokens_last_use_and_revokes_it(admin_client, api):
    listing = url(Token, "changelist")
    assert "Never" in admin_client.get(listing).text
    assert api.get("articles/").status_code == 200
    assert "Never" not in admin_client.get(listing).text
    revoking = {"action": "revoke", "_selected_action": api.token.pk}
    assert "Revoked 1 token." in admin_client.post(listing, revoking, follow=True).text
    assert api.get("articles/").status_code == 401


def test_a_token_has_its_own_calls_each_minute(api, cms, settings, clock):
    settings.API_CALLS_A_MINUTE = 12
    api.post("suggest/", {})
    assert [api.get("articles/").status_code for _ in range(3)] == [200, 200, 429]
    assert api.get("articles/").headers["Retry-After"] == "45"
    assert cms.get("articles/").status_code == 200
    clock(NOW + MINUTE)
    assert api.get("articles/").status_code == 200


def test_calls_on_many_connections_share_one_count(transactional_db, settings, clock):
    settings.API_CALLS_A_MINUTE = 10
    api = Api()
    callers = on_other_connections(lambda: [api.get("alerts/").status_code for _ in range(5)], 6)
    statuses = [status for caller in callers for status in caller.result()]
    assert (statuses.count(200), statuses.count(429)) == (10, 20)


@pytest.mark.parametrize(
    ("header", "status"),
    [(f"Content-Length: {LARGEST_REQUEST + 1}", b"413"), ("Transfer-Encoding: chunked", b"411")],
)
def test_a_body_that_is_or_may_be_too_large_is_refused_unread(live_server, cms, header, status):
    server = urlsplit(live_server.url)
    lines = ["POST /api/v1/articles/ HTTP/1.1", f"Host: {server.netloc}", header]
    lines += [f"Authorization: Token {cms.secret}", "Content-Type: application/json", "", ""]
    with socket.create_connection((server.hostname, server.port), timeout=20) as caller:
        caller.sendall("\r\n".join(lines).encode())
        assert caller.recv(100).split()[1] == status


def test_a_token_sent_in_another_way_is_told_the_right_one(client):
    response = client.get("/api/v1/articles/", headers={"Authorization": "Bearer itk_1"})
    assert response.status_code == 401
    assert "Authorization: Token" in response.json()["detail"]
