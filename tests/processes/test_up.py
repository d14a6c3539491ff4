import os
import signal
import socket
import stat

import httpx
import pytest

EVERYTHING = {"postgres", "valkey", "web", "worker", "fetcher", "beat", "collector"}


def test_it_is_private_by_default_and_ctrl_c_stops_everything(newsroom):
    up = newsroom.up()
    assert newsroom.running().keys() == EVERYTHING
    assert newsroom.address.startswith("http://127.0.0.1:")
    assert len(newsroom.printed("Password")) >= 20
    assert stat.S_IMODE((newsroom.home / "secret_key").stat().st_mode) == 0o600
    assert stat.S_IMODE((newsroom.home / "run/sockets").stat().st_mode) == 0o700
    assert "URLconf" not in httpx.get(f"{newsroom.address}nothing", trust_env=False).text
    assert "already running" in newsroom.run("up", "--port=0", check=False).stderr
    assert newsroom.is_healthy()

    up.send_signal(signal.SIGINT)
    assert up.wait(60) == 0
    assert newsroom.running() == {}
    assert not (newsroom.home / "run/sockets").exists()


@pytest.mark.parametrize("children_too", [False, True])
def test_it_starts_cleanly_after_kill_9(newsroom, children_too):
    up = newsroom.up("--workers=2")
    token = newsroom.run("create_token", "tests").stdout.strip()
    secret_key = (newsroom.home / "secret_key").read_text()
    before = newsroom.running()
    assert before.keys() == EVERYTHING | {"worker-2"}
    up.kill()
    up.wait()
    if children_too:
        for pid in before.values():
            os.killpg(pid, signal.SIGKILL)

    up = newsroom.up(port=newsroom.port)
    assert newsroom.api("articles/", token) == []
    assert newsroom.running().keys() == EVERYTHING
    assert newsroom.running()["collector"] != before["collector"]
    assert (newsroom.home / "secret_key").read_text() == secret_key
    assert newsroom.printed("Password") is None
    up.terminate()
    up.wait(60)
    assert newsroom.running() == {}


def test_a_taken_port_is_named(newsroom):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = newsroom.run("up", f"--port={port}", check=False)
    assert done.returncode == 1
    assert f"Port {port} is already in use" in done.stderr
    assert newsroom.running() == {}


@pytest.mark.parametrize(
    ("command", "what"), [("up --port=0", "spaCy's English model"), ("migrate", "PostgreSQL")]
)
def test_a_failed_download_is_named(newsroom, site, command, what):
    empty = {
        "INTHEKNOW_DOWNLOADS": str(newsroom.folder / "dl"),
        "INTHEKNOW_CONDA_CHANNEL": site.url,
    }
    done = newsroom.run(*command.split(), check=False, **empty)
    assert done.returncode == 1
    assert f"Could not download {what}" in done.stderr
    assert site.url in done.stderr


def test_the_next_command_clears_away_what_a_killed_up_left(newsroom):
    up = newsroom.up()
    up.kill()
    up.wait()
    newsroom.run("create_token", "tests")
    assert newsroom.running() == {}
