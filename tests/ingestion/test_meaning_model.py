import os
import shutil
import subprocess
import sys

import pytest

from ingestion.base.downloads import DownloadError
from ingestion.base.meaning_model import (
    FOLDER_VARIABLE,
    NETWORK,
    MeaningModel,
    meaning_model,
    meaning_model_folder,
)


def test_texts_of_like_meaning_are_near_without_a_shared_word():
    ferry, boats, cake = map(
        meaning_model().embed, ["Ferry strike", "Boat crews walk out", "Lemon cake recipe"]
    )
    assert ferry @ ferry == pytest.approx(1)
    assert ferry @ boats > ferry @ cake + 0.2


def test_everyday_words_are_less_rare():
    rarities = list(map(meaning_model().rarity, ["home", "ferry", "skerrin"]))
    assert rarities[0] < rarities[1] < rarities[2]


def test_a_folder_of_ones_own_is_used_and_checked(tmp_path, monkeypatch):
    folder = shutil.copytree(meaning_model_folder(), tmp_path / "model")
    monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
    assert meaning_model_folder() == folder
    (folder / NETWORK).write_bytes(b"half a download")
    with pytest.raises(DownloadError, match="damaged"):
        MeaningModel(folder)
    (folder / NETWORK).unlink()
    with pytest.raises(DownloadError, match=f"lacks {NETWORK}"):
        meaning_model_folder()


def test_the_runtimes_telemetry_is_off_before_it_is_imported():
    code = """
import os, sys
from ingestion.base.meaning_model import meaning_model

def check(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)

sys.addaudithook(check)
import newsrooms.wsgi, newsrooms.urls, linking.tasks
meaning_model()
"""
    env = {name: value for name, value in os.environ.items() if not name.startswith("ORT_")}
    env["DJANGO_SETTINGS_MODULE"] = "newsrooms.settings"
    done = subprocess.run([sys.executable, "-c", code], env=env, capture_output=True, text=True)
    assert done.stdout == "1\n"
