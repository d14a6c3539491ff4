"""Sharing the embedded servers: the first command in starts them, and the last out stops them."""

import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from newsrooms.local.home import Home
from newsrooms.local.processes import try_lock
from newsrooms.local.servers import Postgres, Server, Valkey, hand_to_servers, server_account
from newsrooms.local.supervisor import Supervisor

SERVER_KINDS = (Postgres, Valkey)


@dataclass(frozen=True)
class Services:
    home: Home
    servers: Sequence[Server]

    @property
    def has_database(self) -> bool:
        return any(isinstance(server, Postgres) for server in self.servers)

    @property
    def has_broker(self) -> bool:
        return any(isinstance(server, Valkey) for server in self.servers)

    def restart_dead(self) -> Iterator[str]:
        """Yields the name of each server as it is started again."""
        for server in self.servers:
            if server.process.is_gone():
                yield server.name
                with self.home.my_turn():
                    server.ensure_running()


@contextmanager
def embedded_services(home: Home) -> Iterator[Services]:
    """Provide whichever of the database, broker and secret key the environment does not."""
    home.provide_secret_key()
    with (home.run / "users.lock").open("a") as users:
        with home.my_turn():
            fcntl.flock(users, fcntl.LOCK_SH)
            sockets = _socket_folder(home)
        everything = [kind(home, sockets) for kind in SERVER_KINDS]
        needed = [server for server in everything if not os.environ.get(server.variable)]
        try:
            with home.my_turn():
                for server in needed:
                    server.ensure_running()
                    os.environ[server.variable] = server.url
            services = Services(home, needed)
            if services.has_database:
                os.environ["INTHEKNOW_DATABASE_FOLDER"] = str(home.path)
            yield services
        finally:
            with home.my_turn():
                if try_lock(users):
                    Supervisor(home).stop()  # what a killed `up` left would fail without them
                    for server in everything:
                        server.stop()
                    shutil.rmtree(sockets, ignore_errors=True)
                fcntl.flock(users, fcntl.LOCK_UN)


def _socket_folder(home: Home) -> Path:
    """The folder that the link in the home names. A socket's path must be under 104 bytes."""
    link = home.run / "sockets"
    account = server_account(home)
    owner = account.pw_uid if account else os.geteuid()
    # After a reboot the name is free again, and someone else could have taken it.
    if not (link.exists() and link.readlink().lstat().st_uid == owner):
        for kind in SERVER_KINDS:
            kind(home, link).stop()  # if it outlived its socket, nobody can reach it
        folder = Path(tempfile.mkdtemp(prefix="intheknow-", dir="/tmp"))
        hand_to_servers(folder, home)
        link.unlink(missing_ok=True)
        link.symlink_to(folder)
    return link.readlink()
