"""The product's own processes: starting them, restarting any that dies, and stopping them."""

import socket
import time
from collections.abc import Iterator
from subprocess import DEVNULL

from newsrooms.local.home import Home
from newsrooms.local.processes import Process
from newsrooms.local.roles import IMPORT_ROOT, ROLES, command_line, environment

STOP_SECONDS = 5  # after that, leases hand unfinished work to the next run
LEAST_SECONDS_BETWEEN_STARTS = 3


class Supervisor:
    def __init__(self, home: Home, workers: int = 1) -> None:
        self.home = home
        names = [*ROLES, *(f"worker-{number}" for number in range(2, workers + 1))]
        self.processes = [Process(name, home.run) for name in names]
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
        """Stops what a killed supervisor left running, too, however many workers it had."""
        left = {file.stem for file in self.home.run.glob("worker-*.pid")}
        left -= {process.name for process in self.processes}
        processes = [*self.processes, *(Process(name, self.home.run) for name in left)]
        for process in processes:
            process.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        for process in processes:
            process.kill_after(deadline - time.monotonic())

    def _start(self, process: Process, listener: socket.socket) -> None:
        role = process.name.partition("-")[0]
        process.start(
            command_line(role, self.home, f"fd://{listener.fileno()}"),
            [listener.fileno()] if role == "web" else [],
            cwd=IMPORT_ROOT,
            env=environment(),
            stdout=DEVNULL,  # they log to standard error; this has only Celery's chatter
        )
        self.started_at[process.name] = time.monotonic()
