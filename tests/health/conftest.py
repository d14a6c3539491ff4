from types import SimpleNamespace

import pytest
from django.utils import timezone

from ingestion.models import Pulse
from newsrooms.health.report import check_everything
from tests.factories import NOW


def pulse(at, processes=Pulse.Process.values):
    for process in processes:
        Pulse.record(process, at)


def checked(key, now=NOW):
    (check,) = [one for area in check_everything(now) for one in area.checks if one.key == key]
    return check


@pytest.fixture(autouse=True)
def disk(monkeypatch, settings):
    """So that how full the developer's disk is decides nothing."""
    usage = SimpleNamespace(free=100 * 1024**3)
    settings.DATABASE_FOLDER = "."
    monkeypatch.setattr("shutil.disk_usage", lambda folder: usage)
    return usage


@pytest.fixture
def running(db):
    pulse(timezone.now())
