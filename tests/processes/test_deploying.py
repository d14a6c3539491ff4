import os
import re
import ssl
from contextlib import ExitStack, closing
from datetime import UTC, datetime

import httpx
import psycopg2
import pytest

from newsrooms.local.home import Home
from newsrooms.local.roles import ROLES
from newsrooms.local.services import embedded_services
from newsrooms.local.standins.site import SiteArticle
from newsrooms.local.up import is_healthy
from tests.factories import HEADLINE, eventually
from tests.processes.deployment import (
    NGINX,
    SERVICES,
    compose_command,
    free_port,
    nginx_command,
    running,
)

CLIENT = "127.0.0.9"


@pytest.fixture
def outside(tmp_path, monkeypatch):
    """A database and a broker that the newsroom did not start."""
    names = ("DATABASE_URL", "CELERY_BROKER_URL")
    for name in (*names, "INTHEKNOW_DATABASE_FOLDER"):
        monkeypatch.setenv(name, "")
    with embedded_services(Home(tmp_path / "outside")):
        yield {name: os.environ[name] for name in names}


def test_compose_runs_every_process_and_opens_one_port_to_the_host_alone():
    commands = [service["command"] for service in SERVICES.values()]
    assert sorted(words[1] for words in commands if words[0] == "run") == sorted(ROLES)
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert ports == ["127.0.0.1:8000:8000"]


def test_django_finds_no_fault_with_an_https_address(newsroom):
    check = ("check", "--deploy", "--fail-level=WARNING")
    done = newsroom.run(*check, INTHEKNOW_PUBLIC_URL="https://intheknow.example.org")
    assert "no issues (0 silenced)" in done.stdout


def test_one_process_needs_services_from_outside(newsroom):
    assert "needs DATABASE_URL" in newsroom.run("run", "worker", check=False).stderr


def test_doctor_names_each_thing_that_is_out_of_reach(newsroom):
    done = newsroom.run(
        "doctor",
        check=False,
        DATABASE_URL=f"postgresql://me:hunter2@/intheknow?host={newsroom.folder}",
        CELERY_BROKER_URL=f"redis+socket://:hunter2@{newsroom.folder}/none",
        INTHEKNOW_MEANING_MODEL=str(newsroom.folder),
    )
    assert (done.returncode, done.stdout.splitlines()[-1]) == (
        1,
        "Broken: Database, Broker, Models.",
    )
    assert "hunter2" not in done.stdout + done.stderr


@pytest.mark.skipif(not NGINX, reason="nginx is not installed")
def test_the_compose_files_commands_serve_a_newsroom_behind_nginx(newsroom, outside, site):
    site.articles = [SiteArticle("ferry", HEADLINE, "", "No ferry sailed.", datetime.now(UTC))]
    port, tls_port = free_port(), free_port()
    public, inside = f"https://localhost:{tls_port}", f"http://127.0.0.1:{port}/"
    newsroom.env |= outside | {"INTHEKNOW_PUBLIC_URL": public}
    newsroom.run(*compose_command("migrate", port))
    user = ("createsuperuser", "--no-input", "--username=ed", "--email=ed@example.org")
    newsroom.run(*user, DJANGO_SUPERUSER_PASSWORD="a long password")
    newsroom.run("add_feed", site.feed_url)
    certificate = newsroom.folder / "fullchain.pem"

    with ExitStack() as stack, (newsroom.folder / "log").open("w") as log:
        stack.enter_context(running(nginx_command(newsroom.folder, tls_port, port)))
        for service in (*ROLES, "worker"):
            command = [*newsroom.command, *compose_command(service, port)]
            stack.enter_context(running(command, env=newsroom.env, stderr=log))
        eventually(lambda: is_healthy(inside), 300)
        assert (
            httpx.get(f"{inside}admin/", trust_env=False).headers["Location"] == f"{public}/admin/"
        )

        trusting = ssl.create_default_context(cafile=certificate)
        transport = httpx.HTTPTransport(trusting, local_address=CLIENT)
        browser = httpx.Client(
            base_url=public, transport=transport, follow_redirects=True, timeout=60
        )
        login = stack.enter_context(browser).get("/")
        assert "max-age" in login.headers["Strict-Transport-Security"]

        def log_in(password):
            token = browser.cookies["csrftoken"]
            form = {"username": "ed", "password": password, "csrfmiddlewaretoken": token}
            headers = {"Origin": public, "X-Forwarded-For": "198.51.100.1"}
            browser.post(login.url, data=form, headers=headers).raise_for_status()

        log_in("wrong")
        with closing(psycopg2.connect(outside["DATABASE_URL"])) as db, db.cursor() as cursor:
            cursor.execute("SELECT ip_address FROM axes_accessattempt")
            assert cursor.fetchall() == [(CLIENT,)]
        log_in("a long password")
        assert {cookie.name: cookie.secure for cookie in browser.cookies.jar}["sessionid"]
        eventually(lambda: "ferry" in browser.get("/admin/ingestion/keyword/").text, 60)
        assert "Nothing is broken" in browser.get("/admin/health/").text
        report = newsroom.run("doctor", SSL_CERT_FILE=str(certificate)).stdout
        assert f"{public} shows the log-in page" in report
        assert "Needs a look" not in report
    assert not re.search("ERROR|Traceback", (newsroom.folder / "log").read_text())
