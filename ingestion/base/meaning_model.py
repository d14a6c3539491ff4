"""all-MiniLM-L6-v2, which turns a text into a vector that is near those of like meaning."""

import logging
import math
import os
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from ingestion.base.downloads import DownloadError, ensure_downloaded

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # the ranker's weights are fitted to it
TOKENIZER, NETWORK = FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
FOLDER_VARIABLE = "INTHEKNOW_MEANING_MODEL"
ON_TOPIC = 0.4  # the cosine of a post's meaning and an article's, from which they share a subject
DIMENSIONS = 384
MOST_TOKENS = 96
FIRST_WORD = 1996  # in the vocabulary; signs and single letters come before
UNLISTED = 36_000
PLAIN_TEXT = "news"  # if this fails too, the fault is the model's

type Vector = NDArray[np.float32]


class MeaningModel:
    def __init__(self, folder: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # else it reports to its maker once imported
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # texts are short, and other processes need the cores
        try:
            self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER)).compile()
            self.session = onnxruntime.InferenceSession(folder / NETWORK, options)
        except Exception as error:  # neither library has a narrower base class
            raise DownloadError(f"The model in {folder} is damaged: {error}") from error

    def embed(self, text: str) -> Vector:
        """A unit vector, or for a text that the model refuses, zeros, which are near nothing."""
        try:
            return self._embed(text)
        except Exception as error:
            try:
                self._embed(PLAIN_TEXT)
            except Exception:
                raise DownloadError(f"The meaning model has stopped working: {error}") from error
            log.warning("The meaning model refused a text (%s)", type(error).__name__)
            return np.zeros(DIMENSIONS, np.float32)

    def _embed(self, text: str) -> Vector:
        """One text at a time: in a batch, its answers depend on the rest."""
        tokens = self.tokenizer.encode(text, padding=None, truncation=Truncation(MOST_TOKENS))
        ids = np.array([tokens.ids])
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        mean: Vector = self.session.run(None, inputs)[0][0].mean(axis=0)
        return mean / np.linalg.norm(mean)

    def pieces(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, padding=None, add_special_tokens=False).ids

    def rarity(self, word: str) -> float:
        """The log of a word's place in the model's vocabulary, which has the commonest first."""
        pieces = self.pieces(word)
        place = pieces[0] - FIRST_WORD if len(pieces) == 1 else UNLISTED
        return math.log(max(place, 10))


@cache
def meaning_model() -> MeaningModel:
    return MeaningModel(meaning_model_folder())


def meaning_model_folder() -> Path:
    if not (chosen := os.environ.get(FOLDER_VARIABLE)):
        return ensure_downloaded(
            f"all-MiniLM-L6-v2-{REVISION[:8]}",
            f"{REPOSITORY} from huggingface.co",
            _download,
            or_else=f"set {FOLDER_VARIABLE} to a folder with its {' and '.join(FILES)}",
        )
    folder = Path(chosen).expanduser().resolve()
    for name in FILES:
        if not (folder / name).is_file():
            raise DownloadError(
                f"{FOLDER_VARIABLE} is {folder}, which lacks {name} of {REPOSITORY}."
            )
    return folder


def _download(folder: Path) -> None:
    from huggingface_hub import hf_hub_download

    for name in FILES:
        hf_hub_download(REPOSITORY, name, revision=REVISION, local_dir=folder, token=False)
