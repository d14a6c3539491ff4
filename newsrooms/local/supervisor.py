"""The product's own processes: starting them, restarting any that dies, and stopping them."""

import os
import socket
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import DEVNULL

import newsrooms
from ingestion.base.folders import downloads_folder
from newsrooms.local.home import Home
from newsrooms.local.processes import Process

STOP_SECONDS = 5  # after that, leases hand unfinished work to the next run
LEAST_SECONDS_BETWEEN_STARTS = 3

# Children import from where we did, and never from the folder that the user happens to be in.
IMPORT_ROOT = Path(newsrooms.__file__).parent.parent
# `up` gives its own advice about root; Celery's names an option that `up` does not have.
PYTHON = [sys.executable, "-W", "ignore:You're running the worker with superuser"]


def _commands(home: Home, listener: int) -> dict[str, list[str]]:
    celery = ["celery", "--app=newsrooms.celery", "--quiet"]
    worker = [*celery, "worker", "--without-gossip", "--without-mingle", "--without-heartbeat"]
    web = ["gunicorn", "newsrooms.wsgi", f"--bind=fd://{listener}", "--threads=4"]
    return {
        "web": [*web, "--no-control-socket", "--log-level=warning", "--graceful-timeout=2"],
        "worker": [*worker, "--queues=quick", "--pool=solo", "--hostname=quick@%h"],
        "fetcher": [*worker, "--queues=slow", "--pool=threads", "-c16", "--hostname=slow@%h"],
        "beat": [*celery, "beat", f"--schedule={home.run / 'beat-schedule'}"],
        "collector": ["django", "collect"],
    }


class Supervisor:
    def __init__(self, home: Home) -> None:
        self.home = home
        self.processes = [Process(name, home.run) for name in _commands(home, 0)]
        self.started_at: dict[str, float] = {}

    def start(self, listener: socket.socket) -> None:
        for process in self.processes:
            self._start(process, listener)

    def restart_dead(self, listener: socket.socket) -> Iterator[str]:
        """Yields the name of each process as it is started again."""
        for process in self.processes:
            rested = time.monotonic() - self.started_at[process.name] > LEAST_SECONDS_BETWEEN_STARTS
            if process.child and process.child.poll() is not None and rested:
                yield process.name
                process.kill_after(0)  # its children
                self._start(process, listener)

    def stop(self) -> None:
        """Stops what a killed supervisor left running, too."""
        for process in self.processes:
            process.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for process in self.processes:
            process.kill_after(deadline - time.monotonic())

    def _start(self, process: Process, listener: socket.socket) -> None:
        command = _commands(self.home, listener.fileno())[process.name]
        shared = [listener.fileno()] if process.name == "web" else []
        process.start(
            [*PYTHON, "-m", *command],
            shared,
            cwd=IMPORT_ROOT,
            env=os.environ | {"INTHEKNOW_DOWNLOADS": str(downloads_folder())},  # made absolute
            stdout=DEVNULL,  # they log to standard error; this has only Celery's chatter
        )
        self.started_at[process.name] = time.monotonic()
