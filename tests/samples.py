"""Real files that are too large, or not ours, to commit."""

import os
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parent.parent
TEST_DATA = Path(os.environ.get("INTHEKNOW_TEST_DATA") or REPOSITORY.parent / "shared")


def samples(subfolder: str) -> Path:
    """A folder such as "feeds" or "posts". Without it, the test or its module is skipped."""
    folder = TEST_DATA / "samples" / subfolder
    if not folder.is_dir():
        pytest.skip(
            f"{folder} is absent; set INTHEKNOW_TEST_DATA to the folder that holds samples/",
            allow_module_level=True,
        )
    return folder
