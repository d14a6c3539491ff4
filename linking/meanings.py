"""Sums with the vectors that stand for meanings."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from ingestion.base.meaning_model import DIMENSIONS, Vector, meaning_model
from ingestion.text.hashtags import tag_name, tag_words


@lru_cache(maxsize=20_000)
def meaning_of(text: str) -> Vector:
    """For names and headlines, which are short and asked for again and again."""
    return meaning_model().embed(text)


def name_meaning(spelling: str) -> Vector:
    """Of the name both split and whole, since a split can be wrong."""
    return unit(meaning_of(tag_words(spelling)) + meaning_of(tag_name(spelling)))


def stacked(vectors: Iterable[Vector]) -> Vector:
    return np.array(list(vectors), np.float32).reshape(-1, DIMENSIONS)


def packed(vector: Vector) -> bytes:
    """As it is stored: little-endian 16-bit floats."""
    return vector.astype("<f2").tobytes()


def unpacked(stored: Iterable[bytes | memoryview]) -> Vector:
    return np.frombuffer(b"".join(stored), "<f2").astype(np.float32).reshape(-1, DIMENSIONS)


def unit(vectors: Vector) -> Vector:
    scaled: Vector = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(min=1e-6)
    return scaled
