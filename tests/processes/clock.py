"""One clock for a test, its stand-in and the processes that it starts, which it can put forward."""

import os
import time
from datetime import UTC, datetime, timedelta

# Python runs a module of this name as it starts.
SITECUSTOMIZE = """
from datetime import UTC, datetime, timedelta
from pathlib import Path
from django.utils import timezone

ahead = Path(__file__).with_name("ahead")
timezone.now = lambda: datetime.now(UTC) + timedelta(seconds=float(ahead.read_text()))
"""


class Clock:
    def __init__(self, folder, env):
        folder.mkdir()
        (folder / "sitecustomize.py").write_text(SITECUSTOMIZE)
        env["PYTHONPATH"] = os.pathsep.join(filter(None, [str(folder), env.get("PYTHONPATH")]))
        self.file = folder / "ahead"
        self.ahead = timedelta()
        self.skip(timedelta())

    def skip(self, period):
        self.ahead += period
        new = self.file.with_suffix(".new")
        new.write_text(str(self.ahead.total_seconds()))
        new.replace(self.file)

    def now(self):
        return datetime.now(UTC) + self.ahead

    def time_ns(self):
        return time.time_ns() + int(self.ahead.total_seconds() * 10**9)
