"""Checking a command's paths before its long work, not after."""

import os
from collections.abc import Iterable
from pathlib import Path

from django.core.management.base import CommandError


def check_paths(inputs: Iterable[Path], out: Path) -> None:
    for path in inputs:
        if not path.exists():
            raise CommandError(f"{path} does not exist.")
        if out.exists() and out.samefile(path):
            raise CommandError(f"Writing {out} would overwrite the input.")
    if out.is_dir() or not os.access(out if out.exists() else out.parent, os.W_OK):
        raise CommandError(f"Cannot write {out}: name a file in a folder you can write to.")
