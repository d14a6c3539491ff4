"""Driving the product as its users do: by command, and over HTTP."""

import os
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, str(ROOT / "manage.py")]


class Product:
    def __init__(self, home: Path) -> None:
        self.home = home
        own = {"INTHEKNOW_HOME": str(home), "DATABASE_URL": "", "CELERY_BROKER_URL": ""}
        self.env = os.environ | own

    def run(self, *arguments: object) -> str:
        command = [*COMMAND, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=ROOT, capture_output=True, text=True)
        if done.returncode:
            sys.exit(done.stderr)
        return done.stdout.strip()

    def seconds_for(self, *arguments: object) -> float:
        start = time.perf_counter()
        self.run(*arguments)
        return time.perf_counter() - start

    def inside(self, function: str, *arguments: object) -> str:
        """What a function of benchmarks/inside.py returns."""
        return self.run(*_calling(function, *arguments))

    @contextmanager
    def ranking(self) -> Iterator[Callable[[], float]]:
        """A function that ranks one due article, and gives the seconds."""
        command, pipe = [*COMMAND, *_calling("rank_when_asked")], subprocess.PIPE
        with subprocess.Popen(
            command, env=self.env, cwd=ROOT, stdin=pipe, stdout=pipe, text=True
        ) as shell:
            answers = iter(shell.stdout or [])

            def rank_one() -> float:
                print(file=shell.stdin, flush=True)
                return float(next(answers))

            yield rank_one
            shell.communicate()

    def memory(self) -> dict[str, int]:
        """Megabytes for each process with its children, a shared page being shared out. Linux."""
        names = {int(file.read_text() or 0): file.stem for file in self.home.glob("run/*.pid")}
        kilobytes: Counter[str] = Counter()
        for process in Path("/proc").glob("[0-9]*"):
            with suppress(OSError):  # it has gone, or is not ours
                parent = int((process / "stat").read_text().rpartition(")")[2].split()[1])
                if name := names.get(int(process.name)) or (parent and names.get(parent)):
                    usage = (process / "smaps_rollup").read_text()
                    kilobytes[name] += sum(map(int, re.findall(r"^Pss: +(\d+)", usage, re.M)))
        sizes = {name: size // 1024 for name, size in kilobytes.most_common()}
        return sizes | {"all": sum(sizes.values())}

    @contextmanager
    def up(self, *options: str) -> Iterator[httpx.Client]:
        """A client that is logged in to the admin and has an API token."""
        headers = {"Authorization": f"Token {self.run('create_token', 'benchmark', '--write')}"}
        command = [*COMMAND, "up", "--port=0", *options]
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


def _calling(function: str, *arguments: object) -> list[str]:
    call = f"from benchmarks import inside; print(inside.{function}(*{list(map(str, arguments))}))"
    return ["shell", "--verbosity=0", "--command", call]
