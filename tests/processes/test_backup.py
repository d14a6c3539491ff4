import json
import os
import stat
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.db import connection

from ingestion.models import Article, Post
from newsrooms.api.models import Token
from newsrooms.health.storage import POST_TABLES
from newsrooms.local.backups.archive import DUMP, MANIFEST, BackupError
from newsrooms.local.backups.restoring import restore
from newsrooms.local.backups.saving import delete_older, save_backup
from newsrooms.local.home import Home
from tests.factories import FERRY_TALK, HOUR, NOW, make_article, make_posts, rank_due, tags_of


def every_row():
    return {
        model._meta.label: list(model._base_manager.order_by("pk").values_list())
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed
    }


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path / "home")


@pytest.fixture
def backup(transactional_db, tmp_path):
    make_posts(*FERRY_TALK, "Grève à l'île \\. \nSET transaction_timeout = 0; 🚢 #FerryStrike")
    make_article()
    rank_due()
    save_backup(tmp_path / "backup.zip", NOW)
    return tmp_path / "backup.zip"


def altered(backup, name, change):
    copy = backup.with_name("altered.zip")
    with ZipFile(backup) as old, ZipFile(copy, "w") as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return copy


def test_every_row_comes_back_and_what_was_replaced_is_kept(backup, home, settings):
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600
    before = every_row()
    Token(name="later").issue()
    Post.objects.all().delete()
    later = every_row()

    list(restore(backup, home, NOW, replace=True))
    assert every_row() == before != later
    assert home.secret_key() == settings.SECRET_KEY
    make_posts("The sequences came back too")

    (replaced,) = home.backups.iterdir()
    list(restore(replaced.rename(backup), home, NOW, replace=True))
    assert every_row() == later


def test_whoever_was_shut_out_since_the_backup_stays_out(transactional_db, home, tmp_path):
    leaked, kept = Token(name="leaked").issue(), Token(name="kept").issue()
    for name in ("left", "stayed", "namesake"):
        User.objects.create_user(name)
    save_backup(backup := tmp_path / "backup.zip", NOW)
    Token.objects.filter(name="leaked").update(revoked_at=NOW)
    User.objects.filter(username="left").update(is_active=False, username="renamed")
    User.objects.filter(username="namesake").update(is_active=False, date_joined=NOW)

    said = list(restore(backup, home, NOW, replace=True))
    assert {"The user left stays turned off.", "The token leaked stays revoked."} < set(said)
    assert (Token.find(leaked), Token.find(kept).name) == (None, "kept")
    assert [user.username for user in User.objects.filter(is_active=False)] == ["left"]


def test_a_restore_that_is_refused_or_fails_changes_nothing(backup, home):
    Token(name="later").issue()
    before, key = every_row(), home.secret_key()

    def refused(file, words, replace=True):
        with pytest.raises(BackupError, match=words):
            list(restore(file, home, NOW, replace=replace))
        assert (every_row(), home.secret_key()) == (before, key)
        assert not (home.run / DUMP).exists()

    refused(backup, "add --replace", replace=False)
    refused(backup.with_name("missing.zip"), "No such file")
    # It passes its checksum, and fails once the old tables have been dropped and new ones filled.
    refused(altered(backup, DUMP, lambda dump: dump[:-200]), "as it was")
    future = {"migrations": [["ingestion", "9999_future"]]}
    refused(altered(backup, MANIFEST, lambda old: json.dumps(json.loads(old) | future)), "later")
    other = connection.copy()
    other.connect()
    refused(backup, "in use")
    other.close()
    whole = backup.read_bytes()
    for damaged in (whole[:-5000], whole[:9000] + b"rot" + whole[9003:]):
        backup.write_bytes(damaged)
        refused(backup, "damaged")


def test_posts_can_be_left_out_and_tags_outlast_the_next_ranking(backup, home):
    hanging_on = {
        field.related_model._meta.db_table
        for field in Post._meta.get_fields(include_hidden=True)
        if field.is_relation
    }
    assert hanging_on < set(POST_TABLES)
    save_backup(lean := backup.with_name("lean.zip"), NOW, with_posts=False)
    list(restore(lean, home, NOW, replace=True))
    assert not Post.objects.exists()
    Article.objects.update(rank_at=NOW)
    rank_due(NOW + HOUR)
    assert tags_of(Article.objects.get()) == ["ferrystrike"]


def test_a_backup_overwrites_nothing_and_a_failed_one_leaves_nothing(db, tmp_path, monkeypatch):
    (old := tmp_path / "old.zip").write_text("kept")
    with pytest.raises(BackupError, match="exists already"):
        save_backup(old, NOW)
    monkeypatch.setitem(connection.settings_dict, "NAME", "missing")
    with pytest.raises(BackupError, match="pg_dump failed"):
        save_backup(tmp_path / "new.zip", NOW)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]


def test_rotating_deletes_only_our_older_backups(tmp_path):
    ours = [f"intheknow-202{year}0101T000000Z.zip" for year in range(4)]
    others = ["before-restore-20190101T000000Z.zip", "intheknow-keep.zip"]
    for name in ours + others:
        (tmp_path / name).touch()
    delete_older(tmp_path / ours[0], keep=2)  # made last, by a clock that is wrong
    assert {file.name for file in tmp_path.iterdir()} == {ours[0], ours[3], *others}


def test_a_newsroom_moves_to_another_machine(newsroom, backup, tmp_path):
    old = {
        "INTHEKNOW_HOME": str(tmp_path / "old"),
        "INTHEKNOW_TIME_ZONE": "Asia/Tokyo",
        "CELERY_BROKER_URL": os.environ["CELERY_BROKER_URL"],
        "DATABASE_URL": os.environ["DATABASE_URL"].replace(
            "/postgres?", f"/{connection.settings_dict['NAME']}?"
        ),
    }
    assert "database is empty" in newsroom.run("backup", check=False).stderr
    newsroom.run("backup", "nightly", "--keep=1", **old)
    (file,) = (tmp_path / "nightly").iterdir()

    assert "INTHEKNOW_TIME_ZONE=Asia/Tokyo" in newsroom.run("restore", file).stdout
    assert (newsroom.home / "secret_key").read_text() == (tmp_path / "old/secret_key").read_text()
    rows = json.loads(newsroom.run("dumpdata", "ingestion.Article").stdout)
    assert [row["fields"]["url"] for row in rows] == [Article.objects.get().url]
    assert newsroom.running() == {}
