"""The objects in a JSON file: one a line, in a list, or spread over many lines.

Streaming parsers give no line numbers and stop at the first fault, so each object is handed whole
to an ordinary parser instead.
"""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ingestion.files.opening import UNDECODED, WRONG_ENCODING, Record, UnreadableError

LONGEST_RECORD = 10_000_000  # characters; a page of 500 posts with all expansions is about 3 MB
LEAST_READ_AHEAD = 16_000

# A bracket counts only where it can open a list of objects: "[INFO] connected" is a bad line.
BETWEEN_OBJECTS = re.compile(r"(?:[\s,\]\ufeff]|\[(?=\s*(?:[{\[\]]|\Z)))*+")
INDENT = re.compile(r"[ \t]*")

_decode_line = msgspec.json.Decoder(dict[str, Any]).decode
# Slower, but it finds where an object ends, and accepts the half emoji that real posts have.
_decode_from = json.JSONDecoder().raw_decode


def json_records(pieces: Iterator[str]) -> Iterator[Record]:
    line = 1
    for piece in pieces:
        try:
            fields = _decode_line(piece)
        except ValueError, RecursionError:
            scanner = _Scanner(piece, pieces, line)
            yield from scanner.records()
            line = scanner.line
        else:
            yield line, fields
            line += piece.endswith("\n")


class _Scanner:
    """Reads on from a piece that is not just one object, until a line ends outside any list."""

    def __init__(self, text: str, pieces: Iterator[str], line: int) -> None:
        self.text, self.pieces, self.line = text, pieces, line
        self.position = 0
        self.open_lists = 0
        self.indent = _indent_at(text, 0)

    def records(self) -> Iterator[Record]:
        while self._find_object():
            yield self.line, self._take_object()

    def _find_object(self) -> bool:
        while True:
            gap = BETWEEN_OBJECTS.match(self.text, self.position)
            assert gap  # it matches nothing too
            self.open_lists = max(self.open_lists + gap[0].count("[") - gap[0].count("]"), 0)
            self._move_to(gap.end())
            if self.position < len(self.text):
                return True
            if not self.open_lists:
                return False
            if not self._read_more():
                raise UnreadableError("its JSON list is broken off, or has no closing ]")

    def _take_object(self) -> dict[str, Any] | str:
        if self.text[self.position] != "{":
            return self._skip(f"not a JSON object: {self._excerpt()!r}")
        while True:
            try:
                fields: dict[str, Any]
                fields, end = _decode_from(self.text, self.position)
            except json.JSONDecodeError as error:
                # No token spans lines, so only a fault on the last line may be for want of text.
                if self.text.find("\n", error.pos) >= 0 or not self._read_more():
                    return self._skip(self._describe(error))
            except ValueError, RecursionError:
                return self._skip("not usable JSON: nested too deeply, or a number is too long")
            else:
                self._check_length(end - self.position)
                is_decoded = not UNDECODED.search(self.text, self.position, end)
                self._move_to(end)
                return fields if is_decoded else WRONG_ENCODING

    def _describe(self, error: json.JSONDecodeError) -> str:
        line = self.line + self.text.count("\n", self.position, error.pos)
        fault = "cut off" if error.msg.endswith(" at") else error.msg
        return f"not JSON ({fault}{f' on line {line}' if line > self.line else ''})"

    def _excerpt(self) -> str:
        return self.text[self.position : self.position + 40].partition("\n")[0]

    def _skip(self, problem: str) -> str:
        """Pass a broken object: its first line, those indented under it, and its closing brace."""
        # An indented line that holds a whole object is more likely the next record than a part.
        inside = rf"[ \t]{{{self.indent + 1}}}(?![ \t]*\{{.*\}}[ \t]*$)|$"
        ending = re.compile(rf"\n(?!{inside})[ \t]*\}}?", re.MULTILINE)
        while not (end := ending.search(self.text, self.position)):
            if not self._read_more():
                break
        self._move_to(end.end() if end else len(self.text))
        return problem

    def _move_to(self, position: int) -> None:
        if line_ends := self.text.count("\n", self.position, position):
            self.line += line_ends
            self.indent = _indent_at(self.text, self.text.rfind("\n", 0, position) + 1)
        self.position = position

    def _read_more(self) -> bool:
        """Double what is unread, so that a long object is parsed only a few times."""
        unread = self.text[self.position :]
        self._check_length(len(unread))
        wanted = min(max(len(unread), LEAST_READ_AHEAD), LONGEST_RECORD + 1 - len(unread))
        more = []
        while wanted > 0 and (piece := next(self.pieces, "")):
            more.append(piece)
            wanted -= len(piece)
        if more:
            if not unread and self.text.endswith("\n"):
                self.indent = _indent_at(more[0], 0)
            self.text, self.position = "".join([unread, *more]), 0
        return bool(more)

    def _check_length(self, length: int) -> None:
        if length > LONGEST_RECORD:
            raise UnreadableError(
                f"the object on line {self.line} does not end within {LONGEST_RECORD // 10**6} MB. "
                "If it wraps a list of records, write those one a line, as jq -c '.data[]' does"
            )


def _indent_at(text: str, line_start: int) -> int:
    indent = INDENT.match(text, line_start)
    return len(indent[0]) if indent else 0
