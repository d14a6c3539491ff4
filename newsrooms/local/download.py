"""`intheknow download`: for building an image, or before a machine goes offline."""

import argparse

from ingestion.base.folders import downloads_folder
from ingestion.base.language_model import model_folder
from ingestion.base.meaning_model import meaning_model_folder
from newsrooms.local.programs import programs_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def handle(options: argparse.Namespace) -> None:
    programs_folder()
    model_folder()
    meaning_model_folder()
    print(f"Everything is in {downloads_folder()}")
