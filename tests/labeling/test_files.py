import csv
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.forms import model_to_dict

from ingestion.models import Article
from labeling.files.importing import BATCH
from labeling.models import Label
from tests.factories import DAY, NOW, make_article
from tests.label_factories import make_label, scored_article

pytestmark = pytest.mark.django_db

URL = "https://lantern.example/ferry"


@pytest.fixture
def article():
    return scored_article({"ferry": 0.8, "café": 0.1}, url=URL, headline="=1+1 ferries")


@pytest.fixture
def load(tmp_path):
    def load(text, *options):
        (file := tmp_path / "labels.csv").write_bytes(text.encode())
        said = StringIO()
        call_command("import_labels", file, *options, stdout=said, stderr=said)
        return said.getvalue()

    return load


def exported():
    call_command("export_labels", stdout=(out := StringIO()))
    return out.getvalue()


def stored():
    return set(Label.objects.values_list("hashtag__name", "grade", "who", "shipped_score"))


FORMS = {
    "clean": f"url,tag,grade\n{URL},ferry,2\n{URL},café,0\n",
    "tabs": f"\ufeffURL\tTag \tGrade\r\n{URL}/\t#Ferry \t2.0\r\n\t\t\r\n{URL}\t#Cafe\u0301\t0\r\n",
    "European": f"sep=;\nJune\n\nLabel;Hashtag;Link\n2,0;FERRY;{URL}?utm_source=x\n0;café;{URL}",
    "words": f"url,tag,grade\n{URL},ferry,Specific\n{URL},café,irrelevant\n",
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_any_spreadsheets_file_gives_the_same_labels_once(article, load, text):
    assert "2 new labels." in load(text, "--who", "ann")
    assert "0 new labels, 2 already stored." in load(text, "--who", "ann")
    assert stored() == {("ferry", 2, "ann", 0.8), ("café", 0, "ann", 0.1)}


def test_a_long_file_with_repeated_lines_stores_each_label_once(article, load):
    lines = [f"{URL},ferry,2,labeler{number}" for number in range(BATCH + 2)]
    text = "\n".join(["url,tag,grade,who", *lines, lines[0], lines[-1], f"{URL},café,0,ann"])
    assert f"{BATCH + 3} new labels, 2 already stored." in load(text)
    assert len(stored()) == Label.objects.count() == BATCH + 3


BAD_ROWS = {
    f"{URL},boats,3": "must be 0, 1 or 2",
    f"{URL},boats,": "has no grade",
    f"{URL},two words,1": "not a hashtag",
    f"{URL},#NAME?,1": "not a hashtag",
    "lantern,boats,1": "not an article's address",
    f"{URL}-2,boats,1": "import the article first",
    f"{URL},ferry,0": "name them in a who column",
    f"{URL},boats,1,oracle": "origin must be one of",
    f"{URL},boats,1,,{{": "not as they were exported",
}


@pytest.mark.parametrize(("row", "problem"), BAD_ROWS.items())
def test_a_bad_row_is_named_and_the_rest_are_kept(article, load, row, problem):
    said = load(f"url,tag,grade,origin,features\n{URL},ferry,2\n{row}\n")
    assert problem in said.partition("line 3: ")[2]
    assert stored() == {("ferry", 2, "", 0.8)}


def test_a_file_without_grades_fails(article, load):
    with pytest.raises(CommandError, match="has no grade column"):
        load(f"url,tag\n{URL},ferry\n")


def test_a_tag_that_is_no_candidate_is_kept_and_counted(article, load):
    assert "1 label: not among the article's ranked tags" in load(f"url,tag,grade\n{URL},boats,1")
    assert stored() == {("boats", 1, "", None)}


def test_an_edited_grade_is_taken_but_an_old_export_undoes_nothing(article, load):
    make_label(article, "ferry", 2)
    file = exported()
    assert "1 updated" in load(file.replace(",2,ann", ",1,ann"))
    Label.objects.update(given_at=NOW + DAY)
    assert "has graded the pair since" in load(file)
    assert Label.objects.get().grade == 1


def test_a_round_trip_loses_nothing_and_writes_no_formula(article, load):
    earlier = make_article("Yesterday's ferries")
    Article.objects.filter(pk=earlier.pk).update(url=URL)  # the outlet has reused it
    features = {"features": {"a b": -1 / 3}, "ranker": "paper", "features_version": 2}
    at = NOW.replace(microsecond=123456)
    make_label(
        article, "ferry", 2, "@ann", at=at, queue="audit", shipped_score=1e-9 / 3, **features
    )
    make_label(article, "ferry", 0, '=cmd("x"), Jr', "editor")
    make_label(article, "ferry", 1, "@ann", "settlement", queue="disagreements")
    make_label(earlier, "ferry", 1, "", "reader")

    def everything():
        labels = Label.objects.order_by("origin")
        return [model_to_dict(label, exclude=["id"]) for label in labels]

    before, file = everything(), exported()
    cells = [cell for row in csv.reader(StringIO(file)) for cell in row]
    assert not any(cell.startswith(tuple("=+-@")) for cell in cells)
    assert "4 already stored" in load(file)
    Label.objects.all().delete()
    load(file, "--who", "somebody")
    assert everything() == before
