"""spaCy's small English model, which PyPI does not carry."""

import gc
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from rattler import Channel, Client
from rattler.package_streaming import download_and_extract

from ingestion.base.downloads import ensure_from_conda

if TYPE_CHECKING:
    from spacy.language import Language

MODEL = "en_core_web_sm-3.8.0"
PACKAGE = f"noarch/spacy-model-{MODEL}-pyhd8ed1ab_0.conda"
SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def model_folder() -> Path:
    package = ensure_from_conda(MODEL, "spaCy's English model", _download)
    return package / "site-packages" / "en_core_web_sm" / MODEL


@cache
def language_model() -> Language:
    import spacy  # two seconds and 200 MB, which most processes never need

    model = spacy.load(model_folder(), exclude=["parser"])
    gc.freeze()  # or every full collection would walk all of it, in the middle of a ranking
    return model


async def _download(channel: Channel, folder: Path) -> None:
    await download_and_extract(Client(), channel.base_url + PACKAGE, folder, bytes.fromhex(SHA256))
