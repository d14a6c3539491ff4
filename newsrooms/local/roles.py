"""The product's processes. `up` runs them all, and `intheknow run`, as in a container, runs one."""

import argparse
import os
import sys
from pathlib import Path

import django

import newsrooms
from ingestion.base.folders import downloads_folder
from newsrooms.local.home import Home, StartError
from newsrooms.local.schema import ensure_schema

ROLES = ("web", "worker", "fetcher", "beat", "collector")

# They import from where we did, and never from the folder that the user happens to be in.
IMPORT_ROOT = Path(newsrooms.__file__).parent.parent
# `up` gives its own advice about root; Celery's names an option that `up` does not have.
PYTHON = [sys.executable, "-W", "ignore:You're running the worker with superuser"]


def command_line(role: str, home: Home, bind: str) -> list[str]:
    celery = ["celery", "--app=newsrooms.celery", "--quiet"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    web = ["gunicorn", "newsrooms.wsgi", f"--bind={bind}", "--threads=4"]
    web += ["--forwarded-allow-ips="]  # newsrooms.proxy decides whom to believe
    lines = {
        "web": [*web, "--no-control-socket", "--log-level=warning", "--graceful-timeout=2"],
        "worker": [*worker, "--queues=quick", "--pool=solo", "--hostname=quick@%h"],
        "fetcher": [*worker, "--queues=slow", "--pool=threads", "-c16", "--hostname=slow@%h"],
        "beat": [*celery, "beat", f"--schedule={home.run / 'beat-schedule'}"],
        "collector": ["django", "collect"],
    }
    return [*PYTHON, "-m", *lines[role]]


def environment() -> dict[str, str]:
    return os.environ | {"INTHEKNOW_DOWNLOADS": str(downloads_folder())}  # made absolute


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("process", choices=ROLES)
    parser.add_argument("--bind", default="127.0.0.1:8000", help="for web; default %(default)s")


def handle(options: argparse.Namespace) -> None:
    """Becomes the process, so that signals reach it and its exit status is ours."""
    for variable in ("DATABASE_URL", "CELERY_BROKER_URL"):
        if not os.environ.get(variable):
            raise StartError(f"`run` needs {variable}. For the embedded services, use `up`.")
    home = Home.default()
    home.provide_secret_key()
    django.setup()
    ensure_schema(may_migrate=False)
    line, env = command_line(options.process, home, options.bind), environment()
    os.chdir(IMPORT_ROOT)
    os.execve(line[0], line, env)
