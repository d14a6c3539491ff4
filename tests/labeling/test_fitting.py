import json

import pytest
from django.core.management import CommandError, call_command

from labeling.corpora import JudgedArticle
from labeling.fitting import cross_validate
from labeling.judgments import CorpusError, read_judgments
from linking.classifier import Classifier
from linking.rankers import METHODS, shipped_ranker
from linking.ranking import DescribedTag
from tests.factories import article_line, write_lines, x_post

PAPER = METHODS["paper"]
SUBJECTS = ["ferry strike", "flood barrier", "cup final", "library closure", "power cut"]


@pytest.fixture
def corpus(tmp_path):
    articles, posts, judgments = [], [], ["url\ttag\tgrade"]
    for subject in SUBJECTS:
        tag = subject.replace(" ", "")
        articles.append(article_line(f"The {subject} and the town"))
        posts += [x_post(f"The {subject} in town #{tag}") for _ in range(3)]
        posts.append(x_post(f"{subject} town, buy cheap watches and bags now #spam"))
        judgments += [f"{articles[-1]['url']}\t{tag}\t2", f"{articles[-1]['url']}\tspam\t0"]
    write_lines(tmp_path / "articles.jsonl", articles)
    write_lines(tmp_path / "posts.jsonl", posts)
    (tmp_path / "judgments.tsv").write_text("\n".join(judgments))
    return tmp_path


@pytest.mark.django_db(transaction=True)
def test_fitting_learns_from_a_corpus_and_cross_validates(corpus):
    weights, run = corpus / "weights.json", corpus / "run.jsonl"
    call_command("fit_ranker", corpus, f"--out={weights}", f"--cross-validate={run}")
    classifier = Classifier.load(weights)
    assert classifier.weights["local_frequency"] > 0 < classifier.weights["local_cosine"]
    assert classifier.fitted_on.startswith("10 pairs")
    firsts = {json.loads(line)["hashtags"][0]["tag"] for line in run.read_text().splitlines()}
    assert firsts == {subject.replace(" ", "") for subject in SUBJECTS}


def test_cross_validation_keeps_an_articles_own_grades_from_it():
    def judged(url, feature, grade):
        features = dict.fromkeys(PAPER.features, 0.0)
        plain = DescribedTag(1, "plain", 1, features)
        marked = DescribedTag(2, "marked", 1, features | {feature: 1.0})
        return JudgedArticle(url, [plain, marked], {"marked": grade})

    # Only the odd article could teach that its feature matters.
    articles = [judged(str(number), "local_cosine", 2) for number in range(9)]
    run = dict(cross_validate([*articles, judged("odd", "global_cosine", 2)], PAPER))
    assert len({score for _, score, _ in run["odd"]}) == 1
    assert run["0"][0][1] > run["0"][1][1]


def test_judgments_as_a_spreadsheet_saves_them(tmp_path):
    file = tmp_path / "judgments.tsv"
    file.write_text("\ufeffURL\tTag \tGrade\r\nhttps://l.example/1\t#Ferry \t2.0\r\n\t\t\r\n")
    assert read_judgments(file) == {"https://l.example/1": {"ferry": 2}}


def test_a_bad_grade_is_reported_by_line(tmp_path):
    file = tmp_path / "judgments.tsv"
    file.write_text("url\ttag\tgrade\nhttps://l.example/1\tferry\tgood\n")
    with pytest.raises(CorpusError, match="line 2"):
        read_judgments(file)


def test_a_folder_that_is_no_corpus_is_refused(tmp_path):
    with pytest.raises(CommandError, match=r"judgments\.tsv"):
        call_command("fit_ranker", tmp_path, f"--out={tmp_path / 'weights.json'}")


@pytest.mark.parametrize("name", METHODS)
def test_the_shipped_weights_are_for_the_rankers_features(name):
    assert tuple(shipped_ranker(name).classifier.weights) == METHODS[name].features
