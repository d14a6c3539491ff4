"""What the real processes do when one of them stalls, or an article or post never goes in."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import httpx
import psycopg2
import pytest

from ingestion.base.leases import LEASE_TIME, MOST_ATTEMPTS
from newsrooms.local.home import Home
from newsrooms.local.roles import IMPORT_ROOT, command_line
from newsrooms.local.standins.bluesky import BlueskyStandIn
from tests.factories import MINUTE, article_line, write_lines
from tests.processes.clock import Clock
from tests.processes.saboteur import Saboteur, soon

POISON = "ALTER TABLE {} ADD CHECK (text NOT ILIKE '%whale%')"
SETBACKS = "SELECT attempts, is_set_aside FROM ingestion_setback WHERE error <> ''"
REFUSED_POSTS = "SELECT key FROM ingestion_setback WHERE step = 'storing' AND is_set_aside"
RANKED = "SELECT headline FROM ingestion_article JOIN linking_ranking ON article_id = id"


def test_a_stall_fails_healthz_and_what_is_poisonous_is_set_aside(newsroom):
    def healthz():
        return httpx.get(f"{newsroom.address}healthz", trust_env=False, timeout=60).text

    clock = Clock(newsroom.folder / "clock", newsroom.env)
    with ThreadPoolExecutor() as pool:  # a worker that dies at once does not hold up the start
        started = pool.submit(newsroom.up)
        os.kill(soon(lambda: newsroom.running().get("worker")), signal.SIGKILL)
        started.result()
    saboteur = Saboteur(newsroom)

    for name in ("worker", "fetcher", "collector", "beat"):
        pid = newsroom.running()[name]
        os.kill(pid, signal.SIGSTOP)
        try:
            clock.skip(2 * MINUTE)
            soon(lambda name=name: healthz() == f"not working: {name}\n")
        finally:
            os.kill(pid, signal.SIGCONT)
        soon(newsroom.is_healthy)

    with closing(psycopg2.connect(saboteur.database.url)) as database, database:
        for table in ("ingestion_keyword", "ingestion_post"):
            database.cursor().execute(POISON.format(table))
    headlines = ("Whale stranded in the estuary", "Tram fares will double")
    articles = newsroom.folder / "articles.jsonl"
    write_lines(articles, [article_line(one, datetime.now(UTC)) for one in headlines])
    newsroom.run("import_articles", articles)
    for attempts in range(1, MOST_ATTEMPTS + 1):
        soon(lambda n=attempts: saboteur.rows(SETBACKS) == [(n, False)])
        clock.skip(LEASE_TIME)
    soon(lambda: saboteur.rows(SETBACKS) == [(MOST_ATTEMPTS, True)])
    soon(lambda: headlines[1] in saboteur.column(RANKED))

    with BlueskyStandIn() as bluesky:
        newsroom.run("add_source", "bluesky", "--url", bluesky.url)
        soon(lambda: bluesky.is_connected)
        texts = ("Fares are up #tram", "It is a whale #estuary", "Walking to work #tram")
        uris = [bluesky.post(text) for text in texts]
        soon(lambda: saboteur.column("SELECT text FROM ingestion_post") == [texts[0], texts[2]])
    assert saboteur.column(REFUSED_POSTS) == [f"bluesky {uris[1]}"]
    assert "Failing row" not in (newsroom.home / "logs/postgres.log").read_text()


@pytest.mark.parametrize(
    ("role", "waiting"), [("collector", "waiting for the database"), ("worker", "Trying again")]
)
def test_a_process_that_starts_during_an_outage_waits(newsroom, role, waiting):
    env = newsroom.env | {
        "DJANGO_SETTINGS_MODULE": "newsrooms.settings",
        "INTHEKNOW_SECRET_KEY": "for tests only",
        "DATABASE_URL": f"postgresql:///intheknow?host={newsroom.folder}",
        "CELERY_BROKER_URL": f"redis+socket://{newsroom.folder}/none",
    }
    env.pop("CELERY_SKIP_CHECKS", None)
    line = command_line(role, Home(newsroom.home), "")
    with subprocess.Popen(line, env=env, cwd=IMPORT_ROOT, stderr=subprocess.PIPE, text=True) as one:
        try:
            assert any(waiting in said for said in one.stderr)
        finally:
            one.kill()
