"""What is sent, in one form for every channel. All of its text is plain, and may be anybody's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Message:
    type: str  # such as "alert.raised", for programs
    title: str
    paragraphs: Sequence[str]  # each may have several lines
    link: str  # to our own page about it
    data: Mapping[str, Any]  # the same, as JSON
