"""Processes that any later command can find, even after whoever started them was killed.

A process inherits a lock on the file that holds its id, and so do its children. While the lock
is held, the id is certain to be theirs; once it is free, all of them are gone. A bare process id
tells neither, because ids are reused.
"""

import fcntl
import os
import signal
import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any


def try_lock(file: IO[str], kind: int = fcntl.LOCK_EX) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def wait_until(condition: Callable[[], object], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


class Process:
    def __init__(self, name: str, run_folder: Path) -> None:
        self.name = name
        self.file = run_folder / f"{name}.pid"
        self.child: subprocess.Popen[bytes] | None = None

    def is_gone(self) -> bool:
        if self.child:
            self.child.poll()  # or it lingers as a zombie
        with self.file.open("a") as file:
            return try_lock(file, fcntl.LOCK_SH)  # shared, or two askers would mislead each other

    def start(self, command: Sequence[str], pass_fds: Sequence[int] = (), **options: Any) -> None:
        with self.file.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            file.truncate(0)
            self.child = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=[file.fileno(), *pass_fds],
                # Its own process group, which Ctrl-C does not reach: we stop things in order.
                start_new_session=True,
                **options,
            )
            file.write(str(self.child.pid))

    def ask_to_stop(self, request: signal.Signals = signal.SIGTERM) -> None:
        self._signal(os.kill, request)

    def kill_after(self, seconds: float) -> None:
        """Wait for the process and its children to go, and kill those that do not."""
        if not wait_until(self.is_gone, seconds):
            self._signal(os.killpg, signal.SIGKILL)
            wait_until(self.is_gone, 5)

    def _signal(self, send: Callable[[int, int], None], number: signal.Signals) -> None:
        if not self.is_gone() and (pid := self.file.read_text()):
            with suppress(ProcessLookupError, PermissionError):  # macOS's answer for a zombie
                send(int(pid), number)
