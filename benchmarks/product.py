"""Driving the product as its users do: by command, and over HTTP."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx

COMMAND = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]


class Product:
    def __init__(self, home: Path) -> None:
        own = {"INTHEKNOW_HOME": str(home), "DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        self.env = os.environ | own

    def run(self, *arguments: object) -> str:
        command = [*COMMAND, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout.strip()

    def seconds_for(self, *arguments: object) -> float:
        start = time.perf_counter()
        self.run(*arguments)
        return time.perf_counter() - start

    @contextmanager
    def up(self) -> Iterator[httpx.Client]:
        """A client that is logged in to the admin and has an API token."""
        headers = {"Authorization": f"Token {self.run('create_token', 'benchmark')}"}
        command = [*COMMAND, "up", "--port=0"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, text=True) as up:
            try:
                printed: dict[str, str] = {}
                for line in up.stdout or []:
                    printed.update(re.findall(r"(\w+): +(\S+)", line))
                    if "Password" in printed:
                        break
                with httpx.Client(
                    base_url=printed["Address"], headers=headers, timeout=60, trust_env=False
                ) as client:
                    client.get("admin/login/")
                    form = {"username": printed["Username"], "password": printed["Password"]}
                    form["csrfmiddlewaretoken"] = client.cookies["csrftoken"]
                    client.post("admin/login/", data=form)
                    yield client
            finally:
                up.terminate()
