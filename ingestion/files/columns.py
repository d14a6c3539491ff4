"""Finding our fields under the names that other programs give them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any


class Row(dict[str, str]):
    """The fields that are not empty, by our names for them."""


@dataclass(frozen=True)
class Columns:
    # Each field's names, the most trusted first. Case, spaces and punctuation do not matter.
    names: Mapping[str, Sequence[str]]
    required: Sequence[str]

    def find(self, header: Iterable[str]) -> dict[str, int]:
        """The position of each field that the header has."""
        positions: dict[str, int] = {}
        for position, name in enumerate(header):
            positions.setdefault(_bare(name), position)
        found: dict[str, int] = {}
        for field, name in self._bare_names:
            if name in positions:
                found.setdefault(field, positions[name])
        return found

    def row(self, fields: dict[str, Any]) -> Row:
        """A JSON object as if it were a row of a table."""
        if isinstance(fields, Row):
            return fields
        cells = {
            name: text
            for name, value in fields.items()
            if type(value) in (str, int, float) and (text := str(value).strip())
        }
        values = list(cells.values())
        return Row((field, values[position]) for field, position in self.find(cells).items())

    @cached_property
    def _bare_names(self) -> list[tuple[str, str]]:
        return [(field, _bare(name)) for field, names in self.names.items() for name in names]


def _bare(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
