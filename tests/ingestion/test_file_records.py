import gzip
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingestion.files.columns import Columns
from ingestion.files.json_records import json_records
from ingestion.files.opening import UnreadableError, open_bytes
from ingestion.files.records import read_records

COLUMNS = Columns({"name": ["name"], "note": ["note", "foot_note"]}, required=["name", "note"])
ANN, BOB = {"name": "Ann", "note": 'Café; "shut", today\nand after'}, {"name": "Bob", "note": "ok"}
A, B = json.dumps(ANN), json.dumps(BOB)
NOTE = '"Café; ""shut"", today\nand after"'
CSV = f"name,note\nAnn,{NOTE}\nBob,ok\n"


@pytest.fixture
def records(tmp_path):
    def read(content):
        path = tmp_path / "misnamed.txt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        with open_bytes(path) as file:
            return list(read_records(file, COLUMNS, "utf-8-sig"))

    return read


SAVED_AS = {
    "lines": f"{A}\n{B}\n",
    "spaced lines": f"\n  {A}  \n \n{B}",
    "joined files": f"\ufeff{A}\r\n\ufeff{B}\r\n",
    "list": f"[{A},{B}]",
    "list, one a line": f"[\n{A},\n{B},\n]\n",
    "a list a line": f"[{A}]\n[]\n[{B}]\n",
    "indented list": json.dumps([ANN, BOB], indent=2),
    "indented objects": json.dumps(ANN, indent=2) + json.dumps(BOB, indent=0),
    "csv": CSV,
    "windows": "\ufeff" + CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "semicolons": f"sep=;\nname;note\nAnn;{NOTE}\nBob;ok",
    "tabs": f"name\tnote\nAnn\t{NOTE}\nBob\tok",
    "title and empty rows": f"[Export] name, by day\n,\n\nname,note\n,\nAnn,{NOTE}\n \nBob,ok\n,\n",
    "other headings": f'"Foot Note" , extra, NAME ,\n{NOTE}, 1, Ann ,\nok,,Bob,\n',
    "joined tables": f"name,note\nAnn,{NOTE}\nname,note\nBob,ok\n",
}


@pytest.mark.parametrize("pack", [bytes, gzip.compress], ids=["plain", "gzipped"])
@pytest.mark.parametrize("form", SAVED_AS)
def test_the_same_records_however_they_were_saved(records, form, pack):
    assert [fields for _, fields in records(pack(SAVED_AS[form].encode()))] == [ANN, BOB]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f'{{"name": "cut of\n{B}', [(1, "cut off"), (2, BOB)]),
        (f'{{"name":\n{B}\n\n  {B}', [(1, "not JSON"), (2, BOB), (4, BOB)]),
        (f"[INFO] connected\n{B}\n42", [(1, "[INFO]"), (2, BOB), (3, "not a JSON object")]),
        (f'[\n  {{\n    "a": no,\n    "b": {{\n    }}\n  }},\n  {B}\n]', [(2, "line 3"), (7, BOB)]),
        (f'[{{\n  "a": no\n}}, {B}]', [(1, "on line 2"), (3, BOB)]),
        (f'{{"a": {"[" * 100_000}\n{B}', [(1, "too deeply"), (2, BOB)]),
        (b'{"name": "Caf\xe9"}\n' + B.encode(), [(1, "--encoding"), (2, BOB)]),
        (b"name,note\nCaf\xe9,x\nBob,ok", [(2, "--encoding"), (3, BOB)]),
        (f"{CSV}Cy,one, two\n", [(2, ANN), (4, BOB), (5, "3 cells under 2 headings")]),
        (f'name,note\nCy,"open\nBob,ok\nAnn,{NOTE}', [(2, "not closed"), (3, BOB), (4, ANN)]),
        ('name,note\nCy,"open\nBob,ok', [(2, "not closed"), (3, BOB)]),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_record_is_named_by_its_line_and_loses_no_other(records, content, expected):
    found = records(content)
    assert [line for line, _ in found] == [line for line, _ in expected]
    for (_, fields), (_, wanted) in zip(found, expected, strict=True):
        assert wanted in fields if isinstance(wanted, str) else wanted == fields


def test_tabs_need_no_quoting(records):
    assert records('name\tnote\nCy\t"No," she said\n')[0][1]["note"] == '"No," she said'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"[{A},\n{B}", "broken off"),
        (f'[{A}, {{"a": no}}, {B}]', "broken off"),
        ("Report\nname,size\nAnn,1", "line 2 has no note column; name it one of note, foot_note"),
        (CSV.encode("utf-16"), "--encoding utf-16"),
        ("Dear editor", "neither JSON nor CSV"),
        (f'{B}\n{{"a": "{"x" * 10_000_000}"}}', "line 2 does not end within 10 MB"),
        (f"{CSV}Cy,{'x' * 1_000_000}", "line 5 is longer than 1 MB"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_cannot_be_read_to_its_end_says_why(records, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        records(content)


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(st.lists(st.dictionaries(st.text(), VALUES)), st.sampled_from([None, 0, 2]), st.data())
def test_it_does_not_matter_where_a_long_line_is_split(objects, indent, data):
    size = data.draw(st.integers(1, 50))
    lines = json.dumps(objects, indent=indent).splitlines(keepends=True)
    pieces = (line[at : at + size] for line in lines for at in range(0, len(line), size))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("ingestion.files.json_records.LEAST_READ_AHEAD", 1)
        assert [fields for _, fields in json_records(pieces)] == objects


@pytest.mark.parametrize("form", ["lines", "list", "csv"])
def test_a_large_file_is_never_held_whole(tmp_path, form):
    count, note = 4000, "word " * 2000
    record = json.dumps({"name": "Ann", "note": note})
    path = tmp_path / "large"
    path.write_text(
        {
            "lines": f"{record}\n" * count,
            "list": f"[{','.join([record] * count)}]",
            "csv": "name,note\n" + f"Ann,{note}\n" * count,
        }[form]
    )
    tracemalloc.start()
    try:
        with open_bytes(path) as file:
            read = sum(1 for _ in read_records(file, COLUMNS, "utf-8"))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert read == count
    assert peak < path.stat().st_size / 4
