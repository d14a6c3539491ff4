import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZipFile

import pytest
from django.db import connection

PROJECT = Path(__file__).parents[2]


def test_first_commands_share_the_services_and_the_last_one_stops_them(newsroom):
    with ThreadPoolExecutor() as pool:
        tokens = set(pool.map(lambda name: newsroom.run("create_token", name).stdout, "abc"))
    assert len(tokens) == 3
    assert newsroom.running() == {}


def test_help_starts_nothing(newsroom):
    assert "up" in newsroom.run("help", "--commands").stdout.split()
    assert "--articles" in newsroom.run("replay", "--help").stdout
    assert not newsroom.home.exists()


@pytest.mark.django_db
def test_urls_replace_the_embedded_services(newsroom):
    outside = {name: os.environ[name] for name in ("DATABASE_URL", "CELERY_BROKER_URL")}
    refused = newsroom.run("create_token", "tests", check=False, **outside)
    assert "Run `intheknow migrate`" in refused.stderr
    newsroom.run("migrate", **outside)
    assert newsroom.run("create_token", "tests", **outside).stdout.startswith("itk_")
    assert not (newsroom.home / "postgres").exists()


def test_a_database_that_is_not_utf_8_is_refused(newsroom, transactional_db):
    url = os.environ["DATABASE_URL"].replace("/postgres?", "/bytes?")
    outside = {"DATABASE_URL": url, "CELERY_BROKER_URL": os.environ["CELERY_BROKER_URL"]}
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE DATABASE bytes TEMPLATE template0 ENCODING 'SQL_ASCII' LOCALE_PROVIDER libc"
        )
    assert "must be UTF8" in newsroom.run("up", "--port=0", check=False, **outside).stderr


def test_nothing_is_imported_from_the_working_folder(newsroom):
    (newsroom.folder / "stray.py").touch()
    find = "from importlib.util import find_spec; print(find_spec('stray'))"
    env = {"DJANGO_SETTINGS_MODULE": "newsrooms.settings", "PYTHONPATH": str(PROJECT)}
    done = subprocess.run(
        [sys.executable, "-P", "-c", f"import django; django.setup(); {find}"],
        cwd=newsroom.folder,
        env=newsroom.env | env,
        capture_output=True,
        text=True,
    )
    assert done.stdout == "None\n", done.stderr


def test_an_unreachable_database_is_named(newsroom):
    nowhere = f"postgresql:///intheknow?host={newsroom.folder}"
    done = newsroom.run("create_token", "tests", check=False, DATABASE_URL=nowhere)
    assert done.stderr.startswith("intheknow: The database failed")


def test_an_argument_that_is_not_utf_8_is_named(newsroom):
    done = newsroom.run("create_token", os.fsdecode(b"caf\xe9"), check=False)
    assert (done.returncode, "is not UTF-8" in done.stderr) == (1, True)
    assert not newsroom.home.exists()


def test_a_wheel_holds_every_file_of_the_packages(tmp_path):
    build = [
        sys.executable,
        "-m",
        "hatchling",
        "build",
        "--target=wheel",
        f"--directory={tmp_path}",
    ]
    subprocess.run(build, cwd=PROJECT, check=True, capture_output=True)
    source = {
        str(path.relative_to(PROJECT))
        for package in ("ingestion", "linking", "labeling", "newsrooms")
        for path in (PROJECT / package).rglob("*.*")
        if "__pycache__" not in path.parts and not path.name.startswith(".")
    }
    (wheel,) = tmp_path.glob("*.whl")
    assert "linking/weights/paper.json" in source <= set(ZipFile(wheel).namelist())


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("INTHEKNOW_TIME_ZONE", "nonsense"),
        ("DATABASE_URL", "nonsense"),
        ("INTHEKNOW_PUBLIC_URL", "https://example.org/intheknow"),
    ],
)
def test_a_bad_setting_is_named(newsroom, variable, value):
    done = newsroom.run("create_token", "tests", check=False, **{variable: value})
    assert done.stderr.startswith(f"intheknow: {variable}")
