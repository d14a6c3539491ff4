"""The labels in a CSV or JSON file, each checked, and none yet tied to a stored article."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, tzinfo
from typing import Annotated, Any
from unicodedata import normalize

import msgspec
from django.db.models import TextChoices

from ingestion.files.columns import Columns, Row
from ingestion.files.dating import FileDates
from ingestion.files.opening import open_bytes
from ingestion.files.options import FileOptions
from ingestion.files.records import keeping_what_came_before, read_each, read_records
from ingestion.files.report import Report
from ingestion.files.spreadsheets import FORMULA
from ingestion.text.hashtags import tag_name
from ingestion.text.plain import one_line
from ingestion.text.urls import is_web_url
from labeling.choices import Grade, Origin, Queue

LONGEST_NAME = 150
SPREADSHEET_ERROR = re.compile(r"#(?:NAME\?|(?:REF|VALUE|NUM|NULL|SPILL)!)")

COLUMNS = Columns(
    names={
        "url": ["url", "article_url", "link", "address", "article"],
        "tag": ["tag", "hashtag"],
        "grade": ["grade", "label", "relevance"],
        "who": ["who", "labeler", "labeller", "annotator"],
        "date": ["given_at", "given", "labelled_at", "labeled_at"],
        "headline": ["headline", "title"],
        "origin": ["origin"],
        "queue": ["queue"],
        "ranker": ["ranker"],
        "features_version": ["features_version"],
        "shipped_score": ["shipped_score"],
        "features": ["features"],
    },
    required=["url", "tag", "grade"],
)


@dataclass(frozen=True)
class IncomingLabel:
    url: str
    spelling: str
    grade: int
    who: str
    given_at: datetime | None
    headline: str
    origin: str
    queue: str
    snapshot: dict[str, Any]  # empty unless the file is an export

    @property
    def tag(self) -> str:
        return tag_name(self.spelling)


class _WrittenSnapshot(msgspec.Struct):
    features: dict[Annotated[str, msgspec.Meta(pattern=r"^[\w -]+$")], float]
    ranker: Annotated[str, msgspec.Meta(pattern=r"^\w{1,50}$")]
    features_version: Annotated[int, msgspec.Meta(ge=0, le=32_767)]
    shipped_score: Annotated[float, msgspec.Meta(ge=0, le=1)]


def read_labels[Item](
    report: Report, options: FileOptions, zone: tzinfo, use: Callable[[IncomingLabel], Item]
) -> Iterator[Item]:
    """What `use` makes of each. Where it raises ValueError, the report gets the line."""
    dates = FileDates(report.path, COLUMNS, options, zone)

    def read(fields: dict[str, Any]) -> Item:
        item = use(_label(COLUMNS.row(fields), dates))
        report.read += 1
        return item

    with keeping_what_came_before(report), open_bytes(report.path) as file:
        yield from read_each(read_records(file, COLUMNS, options.encoding), read, report)


def person_named(text: str) -> str:
    if len(name := _text(text)) > LONGEST_NAME:
        raise ValueError(f"a labeler's name may have at most {LONGEST_NAME} characters")
    return name


def _label(row: Row, dates: FileDates) -> IncomingLabel:
    for field in COLUMNS.required:
        if field not in row:
            raise ValueError(f"the label has no {field}")
    if not is_web_url(url := _text(row["url"])):
        raise ValueError(f"{url[:80]!r} is not an article's address, which starts with https://")
    spelling = _text(row["tag"])
    if not tag_name(spelling) or SPREADSHEET_ERROR.fullmatch(spelling):
        raise ValueError(f"{spelling[:40]!r} is not a hashtag")
    return IncomingLabel(
        url=url,
        spelling=spelling.lstrip("#＃"),
        grade=_grade(row["grade"]),
        who=person_named(row.get("who", "")),
        given_at=dates.of(row) if "date" in row else None,
        headline=_text(row.get("headline", "")),
        origin=_choice(row, "origin", Origin) or Origin.IMPORT,
        queue=_choice(row, "queue", Queue),
        snapshot=_snapshot(row) if "features" in row else {},
    )


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    text = normalize("NFC", one_line(cell))
    return text[1:].strip() if text.startswith("'") and FORMULA.match(text, 1) else text


def _grade(cell: str) -> int:
    if cell.upper() in Grade.names:
        return Grade[cell.upper()]
    with suppress(ValueError):
        return [0.0, 1.0, 2.0].index(_number(cell))  # spreadsheets write 2.0
    raise ValueError(f"the grade must be 0, 1 or 2, not {cell[:40]!r}")


def _number(cell: str) -> float:
    return float(cell.replace(",", "."))


def _choice(row: Row, field: str, choices: type[TextChoices]) -> str:
    if (value := row.get(field, "").lower()) and value not in choices.values:
        raise ValueError(f"the {field} must be one of {', '.join(choices.values)}, or empty")
    return value


def _snapshot(row: Row) -> dict[str, Any]:
    try:
        written = {
            "features": msgspec.json.decode(row["features"]),
            "ranker": row["ranker"].lower(),
            **{name: _number(row[name]) for name in ("features_version", "shipped_score")},
        }
        checked = msgspec.convert(written, _WrittenSnapshot, strict=False)
    except KeyError, ValueError, msgspec.MsgspecError:
        raise ValueError(
            "features, ranker, features_version and shipped_score are not as they were exported; "
            "empty the features to have them filled in again"
        ) from None
    return msgspec.structs.asdict(checked)
