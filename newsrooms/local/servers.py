"""The embedded PostgreSQL and Valkey. They open no port, only sockets in a private folder."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import closing, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psycopg2

from newsrooms.local.home import Home, StartError
from newsrooms.local.processes import Process, wait_until
from newsrooms.local.programs import programs_folder

START_SECONDS = 120  # recovery after a crash can take a while
STOP_SECONDS = 60


def server_account(home: Home) -> pwd.struct_passwd | None:
    """Whom the servers run as, if not this user. Postgres refuses to run as root."""
    if os.geteuid() != 0:
        return None
    with suppress(FileNotFoundError):
        return pwd.getpwuid((home.path / "postgres").stat().st_uid)
    with suppress(KeyError):
        return pwd.getpwnam("postgres")
    return pwd.getpwnam("nobody")


def hand_to_servers(folder: Path, home: Home) -> None:
    if account := server_account(home):
        os.chown(folder, account.pw_uid, account.pw_gid)


class Server(ABC):
    name: str
    variable: str  # holds its URL, and replaces it when the user sets it
    stop_signal: signal.Signals

    def __init__(self, home: Home, sockets: Path) -> None:
        self.home = home
        self.sockets = sockets
        self.process = Process(self.name, home.run)
        self.log = home.logs / f"{self.name}.log"

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def launch(self) -> None: ...

    @abstractmethod
    def is_ready(self) -> bool: ...

    def ensure_running(self) -> None:
        """Find it running, or start it. What is left of a crashed one is waited out."""
        wait_until(lambda: self.process.is_gone() or self.is_ready(), START_SECONDS)
        if self.process.is_gone():
            self.launch()
            wait_until(lambda: self.process.is_gone() or self.is_ready(), START_SECONDS)
        if not self.is_ready():
            last_lines = "\n".join(self.log.read_text(errors="replace").splitlines()[-5:])
            raise StartError(f"Could not start {self.name}. From {self.log}:\n{last_lines}")

    def stop(self) -> None:
        self.process.ask_to_stop(self.stop_signal)
        self.process.kill_after(STOP_SECONDS)

    def _start(self, program: str, arguments: list[str], folder: Path) -> None:
        with self.log.open("ab") as log:
            self._run(self.process.start, program, arguments, cwd=folder, stdout=log, stderr=log)

    def _run(self, run: Any, program: str, arguments: list[str], **options: Any) -> Any:
        path = programs_folder() / program
        if account := server_account(self.home):
            options |= {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        try:
            # A bare environment, so that the user's PG* variables cannot redirect it.
            return run([str(path), *arguments], env={"LC_ALL": "C"}, **options)
        except OSError as error:
            user = f" as the user {account.pw_name}" if account else ""
            raise StartError(
                f"Could not run {path}{user}: {error.strerror}. "
                "Set INTHEKNOW_DOWNLOADS to a folder from which that is allowed."
            ) from error


class Postgres(Server):
    name = "postgres"
    variable = "DATABASE_URL"
    stop_signal = signal.SIGINT  # "fast": does not wait for clients to leave

    USER = "intheknow"
    DATABASE = "postgres"  # the one that initdb makes
    PORT = 5432  # only names the socket

    @property
    def url(self) -> str:
        host = quote(str(self.sockets), safe="")
        return f"postgresql://{self.USER}@{host}:{self.PORT}/{self.DATABASE}?sslmode=disable"

    def is_ready(self) -> bool:
        try:
            with closing(psycopg2.connect(self.url, connect_timeout=5)):
                return True
        except psycopg2.OperationalError:
            return False

    def launch(self) -> None:
        data = self.home.path / "postgres"
        if not data.exists():
            self._create(data)
        # No server is running, though the ids in these may by now belong to other processes.
        (data / "postmaster.pid").unlink(missing_ok=True)
        (self.sockets / f".s.PGSQL.{self.PORT}.lock").unlink(missing_ok=True)
        settings = {
            "listen_addresses": "",
            "unix_socket_directories": self.sockets,
            "port": self.PORT,
            "shared_buffers": "256MB",
            "work_mem": "32MB",
            "max_wal_size": "2GB",
            "random_page_cost": 1.1,
            "io_method": "sync",  # reads come from memory, so workers only add cost
            "log_checkpoints": "off",
            "log_min_error_statement": "panic",  # statements hold posts' text and tokens
            "log_error_verbosity": "terse",  # and an error's details quote the row
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._start("postgres", ["-D", _as_seen_by_server(data), *options], data)

    def _create(self, data: Path) -> None:
        # Made beside its place and then moved in, so an interruption leaves no half database.
        new = data.with_suffix(".new")
        shutil.rmtree(new, ignore_errors=True)
        new.mkdir(0o700)
        hand_to_servers(new, self.home)
        arguments = ["-D", _as_seen_by_server(new), f"--username={self.USER}", "--auth=trust"]
        arguments += ["--encoding=UTF8", "--locale=C"]
        arguments += ["--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        done = self._run(subprocess.run, "initdb", arguments, cwd=new, capture_output=True)
        if done.returncode:
            raise StartError(f"Could not create {data}:\n{done.stderr.decode(errors='replace')}")
        new.rename(data)


class Valkey(Server):
    name = "valkey"
    variable = "CELERY_BROKER_URL"
    stop_signal = signal.SIGTERM

    @property
    def socket_path(self) -> str:
        return str(self.sockets / "valkey")

    @property
    def url(self) -> str:
        return f"redis+socket://{self.socket_path}"

    def is_ready(self) -> bool:
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self.socket_path) == 0

    def launch(self) -> None:
        # Nothing is saved: Postgres knows what is due, and messages only say when to look.
        arguments = ["--port", "0", "--unixsocket", self.socket_path, "--save", ""]
        # Nor may they fill the memory while a worker is stalled.
        arguments += ["--maxmemory", "128mb", "--maxmemory-policy", "allkeys-lru"]
        self._start("valkey-server", [*arguments, "--loglevel", "warning"], self.sockets)


def _as_seen_by_server(working_folder: Path) -> str:
    """A path to the server's working folder, even if root keeps the folders above it closed."""
    return (
        "/proc/self/cwd" if os.geteuid() == 0 and sys.platform == "linux" else str(working_folder)
    )
