"""Running the real `intheknow` command, in a newsroom of the test's own."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from newsrooms.local.processes import Process
from newsrooms.local.up import is_healthy
from tests.factories import eventually

NOT_INHERITED = (
    "DATABASE_URL",
    "CELERY_BROKER_URL",
    "DJANGO_SETTINGS_MODULE",
    "INTHEKNOW_SECRET_KEY",
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One whole newsroom at a time, beside the other tests: two would starve each other."""
    for item in items:
        is_here = item.path.parent == Path(__file__).parent
        if is_here and "newsroom" in item.fixturenames and "backup" not in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("processes"))


class Newsroom:
    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "home"
        self.command = [sys.executable, str(Path(__file__).parents[2] / "manage.py")]
        self.env = {name: value for name, value in os.environ.items() if name not in NOT_INHERITED}
        self.env["INTHEKNOW_HOME"] = str(self.home)
        self.ups = []

    def run(self, *arguments, check=True, **env):
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env | env,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert not check or done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done

    def up(self, *arguments, port=0, **env):
        self.log = self.folder / f"up-{len(self.ups)}.log"
        with self.log.open("w") as log:
            command = [*self.command, "up", f"--port={port}", *arguments]
            up = subprocess.Popen(
                command, env=self.env | env, cwd=self.folder, stdout=log, stderr=log
            )
        self.ups.append(up)
        eventually(lambda: up.poll() is not None or "Data:" in self.log.read_text(), 180)
        assert up.poll() is None, self.log.read_text()
        self.address = self.printed("Address")
        self.port = httpx.URL(self.address).port
        return up

    def printed(self, label):
        found = re.search(rf"{label}: +(\S+)", self.log.read_text())
        return found and found[1]

    def api(self, path, token, **query):
        headers = {"Authorization": f"Token {token}"}
        url = f"{self.address}api/v1/{path}"
        response = httpx.get(url, params=query, headers=headers, trust_env=False, timeout=30)
        return response.raise_for_status().json()["results"]

    def is_healthy(self):
        return is_healthy(self.address)

    def running(self):
        """The id of each process that is running, by name."""
        processes = [Process(file.stem, file.parent) for file in self.home.glob("**/run/*.pid")]
        pids = {one.name: one.file.read_text() for one in processes if not one.is_gone()}
        return {name: int(pid) for name, pid in pids.items() if pid}

    def close(self):
        for up in self.ups:
            up.terminate()
            up.wait(120)
        for pid in self.running().values():
            os.killpg(pid, signal.SIGKILL)


@pytest.fixture
def newsroom(tmp_path):
    newsroom = Newsroom(tmp_path)
    yield newsroom
    newsroom.close()
