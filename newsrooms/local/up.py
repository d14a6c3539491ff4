"""`intheknow up`: the whole product in the foreground, until Ctrl-C."""

import argparse
import errno
import os
import secrets
import signal
import socket
import sys
import textwrap
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib import import_module
from itertools import chain

import django
import httpx
from django.contrib.auth import get_user_model
from django.db import connection

from ingestion.base.language_model import model_folder
from ingestion.base.meaning_model import meaning_model_folder
from newsrooms.local.home import Home, StartError
from newsrooms.local.processes import try_lock
from newsrooms.local.schema import ensure_schema
from newsrooms.local.services import SERVER_KINDS, Services, embedded_services
from newsrooms.local.supervisor import Supervisor

HOST = "127.0.0.1"
READY_SECONDS = 180
WATCH_SECONDS = 0.25
MOST_WORKERS = 16  # each holds the models, and a connection


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 for any free port")
    parser.add_argument("--demo", action="store_true", help="play a short, fictional news day")
    parser.add_argument("--workers", type=int, default=1, help="that rank articles; default 1")


def handle(options: argparse.Namespace) -> None:
    if not 0 <= options.port <= 65535:
        raise StartError("--port must be between 0 and 65535.")
    if not 1 <= options.workers <= MOST_WORKERS:
        raise StartError(f"--workers must be between 1 and {MOST_WORKERS}.")
    # A script's background job starts with SIGINT ignored, and scripts stop this by sending it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        _up(
            _demo_home() if options.demo else Home.default(),
            options.port,
            options.workers,
            options.demo,
        )
    except KeyboardInterrupt:
        print("Stopped.")


def _demo_home() -> Home:
    # The demo empties its database, so it must never be handed a real one.
    for kind in SERVER_KINDS:
        os.environ.pop(kind.variable, None)
    os.environ["INTHEKNOW_LABEL"] = "Demo: all fictional"
    home = Home(Home.default().path / "demo")
    marker = home.path / "emptied-at-every-demo"
    if (home.path / "postgres").exists() and not marker.exists():
        raise StartError(
            f"{home.path} holds a real newsroom. Set INTHEKNOW_HOME to another folder."
        )
    marker.touch()
    return home


def _up(home: Home, port: int, workers: int, demo: bool) -> None:
    supervisor = Supervisor(home, workers)
    with ExitStack() as stack:
        stack.enter_context(only_one_up(home))
        supervisor.stop()
        listener = stack.enter_context(_listen(port))
        address = f"http://{HOST}:{listener.getsockname()[1]}/"
        if demo or not os.environ.get("INTHEKNOW_PUBLIC_URL"):
            os.environ["INTHEKNOW_PUBLIC_URL"] = address
        model_folder()
        meaning_model_folder()
        services = stack.enter_context(embedded_services(home))
        django.setup()
        ensure_schema(may_migrate=True)
        notes = []
        if demo:
            # Its models can be imported only now that Django is set up.
            notes = stack.enter_context(import_module("newsrooms.local.demo.play").playing())

        stack.callback(supervisor.stop)
        stack.callback(_ignore_further_signals)
        supervisor.start(listener)
        deadline = time.monotonic() + READY_SECONDS
        while not is_healthy(address):
            if time.monotonic() > deadline:
                raise StartError("It did not become ready. Its processes' messages are above.")
            time.sleep(WATCH_SECONDS)
            _restart_dead(services, supervisor, listener)  # a poisonous row may be the first taken
        lines = [f"Address:   {address}", *_login(), f"Data:      {home.path}", *notes]
        if (public := os.environ["INTHEKNOW_PUBLIC_URL"]) != address:
            lines.insert(1, f"Public:    {public}")
        if os.geteuid() == 0:
            lines += ["", "It is running as root. A normal user is safer."]
        details = textwrap.indent("\n".join(lines), "  ")
        print(f"\nIn The Know is running. Ctrl-C stops it.\n\n{details}\n", flush=True)
        connection.close()
        while True:
            time.sleep(WATCH_SECONDS)
            _restart_dead(services, supervisor, listener)


@contextmanager
def only_one_up(home: Home) -> Iterator[None]:
    with (home.run / "up.lock").open("a") as lock:
        if not try_lock(lock):
            raise StartError(
                f"It is already running with the data folder {home.path}. Stop that first."
            )
        yield


def _listen(port: int) -> socket.socket:
    """Bound here rather than by gunicorn, so that the port is ours through a restart."""
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        taken = error.errno == errno.EADDRINUSE
        cause = "is already in use" if taken else f"cannot be opened ({error.strerror})"
        raise StartError(
            f"Port {port} {cause}. Choose another with --port, or with PORT= for make."
        ) from error


def is_healthy(address: str) -> bool:
    try:
        return httpx.get(f"{address}healthz", trust_env=False).is_success
    except httpx.TransportError:
        return False


def _login() -> list[str]:
    users = get_user_model().objects
    if existing := users.order_by("-is_superuser", "pk").first():
        name = existing.get_username()
        return [f"Log in:    {name} (forgot the password? intheknow changepassword {name})"]
    password = secrets.token_urlsafe(15)
    users.create_superuser("admin", password=password)
    return ["Username:  admin", f"Password:  {password}  (shown only this once)"]


def _restart_dead(services: Services, supervisor: Supervisor, listener: socket.socket) -> None:
    for name in chain(services.restart_dead(), supervisor.restart_dead(listener)):
        print(f"The {name} process stopped. Starting it again.", file=sys.stderr)


def _ignore_further_signals() -> None:
    # A second Ctrl-C, or make passing on the first, would abandon the shutdown half way.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
