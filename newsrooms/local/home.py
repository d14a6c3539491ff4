"""A newsroom's folder."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ingestion.base.folders import home_folder
from newsrooms.local.files import whole_or_not_at_all


class StartError(Exception):
    """Something could not be started. The message says why, and what to do."""


class Home:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.run = path / "run"
        self.logs = path / "logs"
        self.backups = path / "backups"
        self.key_file = path / "secret_key"
        try:
            # Under root, the user that Postgres runs as has to pass through.
            path.mkdir(0o711 if os.geteuid() == 0 else 0o700, parents=True, exist_ok=True)
            self.run.mkdir(0o700, exist_ok=True)
            self.logs.mkdir(0o700, exist_ok=True)
            (self.run / "turn.lock").touch()
        except OSError as error:
            raise StartError(
                f"Cannot use the data folder {path}: {error.strerror}. "
                "Set INTHEKNOW_HOME to a folder that you can write to."
            ) from error

    @classmethod
    def default(cls) -> Home:
        return cls(home_folder())

    @contextmanager
    def my_turn(self) -> Iterator[None]:
        """Keeps other commands from starting or stopping things at the same moment."""
        with (self.run / "turn.lock").open("a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield

    def secret_key(self) -> str:
        with self.my_turn():
            if not self.key_file.exists() or not self.key_file.read_text():
                self.set_secret_key(secrets.token_urlsafe(50))
            return self.key_file.read_text().strip()

    def set_secret_key(self, key: str) -> None:
        with whole_or_not_at_all(self.key_file) as file:
            file.write(key.encode())

    def provide_secret_key(self) -> None:
        if not os.environ.get("INTHEKNOW_SECRET_KEY"):
            os.environ["INTHEKNOW_SECRET_KEY"] = self.secret_key()
