import json
from datetime import date

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from sklearn.ensemble import HistGradientBoostingClassifier

from labeling.corpora import JudgedArticle
from labeling.fitting import cross_validate, held_out
from labeling.judgments import CorpusError, read_judgments
from labeling.learners import copy_trees, fit_committee
from linking.classifier import Classifier, probability
from linking.rankers import METHODS, shipped_ranker
from linking.ranking import DescribedTag
from tests.factories import (
    FERRY_TALK,
    article_line,
    make_article,
    make_posts,
    ranked,
    write_lines,
    x_post,
)

PAPER = METHODS["paper"]
SUBJECTS = ["ferry strike", "flood barrier", "cup final", "library closure", "power cut"]


@pytest.fixture
def corpus(tmp_path):
    articles, posts, judgments = [], [], ["url\ttag\tgrade"]
    for subject in SUBJECTS:
        tag = subject.replace(" ", "")
        articles.append(article_line(f"The {subject} and the town"))
        posts += [x_post(f"The {subject} in town #{tag}") for _ in range(3)]
        posts.append(x_post(f"Walking to the {subject} after lunch with friends #town"))
        posts.append(x_post(f"{subject} town, buy cheap watches and bags now #{tag[:3]}deals"))
        grades = {tag: 2, "town": 1, f"{tag[:3]}deals": 0}
        judgments += [f"{articles[-1]['url']}\t{tag}\t{grade}" for tag, grade in grades.items()]
    write_lines(tmp_path / "articles.jsonl", articles)
    write_lines(tmp_path / "posts.jsonl", posts)
    (tmp_path / "judgments.tsv").write_text("\n".join(judgments))
    return tmp_path


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("ranker", METHODS)
def test_fitting_learns_from_a_corpus_and_cross_validates(corpus, ranker):
    weights, run = corpus / "weights.json", corpus / "run.jsonl"
    call_command("fit_ranker", corpus, ranker=ranker, out=weights, cross_validate=run)
    classifier = Classifier.load(weights)
    assert classifier.inputs.features == shipped_ranker(ranker).classifier.inputs.features
    assert classifier.fitted_on.endswith(corpus.name)
    firsts = {json.loads(line)["hashtags"][0]["tag"] for line in run.read_text().splitlines()}
    assert firsts == {subject.replace(" ", "") for subject in SUBJECTS}


def judged(url, feature, day=1):
    def tag(name, **features):
        zeros = dict.fromkeys(shipped_ranker("paper").classifier.inputs.features, 0.0)
        return DescribedTag(1, name, name, 1, 1, [], [], "", zeros | features)

    tags = [tag("plain"), tag("marked", **{feature: 1.0}), tag("broad", local_frequency=1.0)]
    return JudgedArticle(url, "corpus", date(2026, 6, day), {"marked": 2, "broad": 1}, tags)


def test_cross_validation_keeps_an_articles_own_grades_from_it():
    # Only the odd article could teach that its feature matters.
    articles = [judged(str(number), "local_cosine") for number in range(9)]
    run = dict(cross_validate([*articles, judged("odd", "global_cosine")], PAPER))
    odd, usual = ({tag: score for tag, score, *_ in run[url]} for url in ("odd", "0"))
    assert odd["marked"] == odd["plain"]
    assert usual["marked"] > usual["plain"]


def test_a_whole_day_can_be_held_out():
    articles = [judged(str(number), "local_cosine", 1 + (number < 2)) for number in range(7)]
    pairs = held_out(articles, PAPER, lambda article: article.day)
    fitted_on = {(article.day.day, ranker.classifier.fitted_on[:2]) for article, ranker in pairs}
    assert fitted_on == {(1, "6 "), (2, "15")}


def test_copied_trees_agree_with_scikit_learns():
    inputs = np.random.default_rng(0).normal(size=(500, 4)).round(2)
    model = HistGradientBoostingClassifier(max_iter=20).fit(inputs, inputs[:, 0] * inputs[:, 1] > 0)
    copied = copy_trees(model).log_odds(inputs)
    assert copied == pytest.approx(model.decision_function(inputs), abs=1e-3)


def test_a_committee_learns_what_no_line_divides_from_features_of_any_scale():
    inputs = np.random.default_rng(0).normal([100, 0, 7], [20, 0.01, 0], size=(1500, 3))
    answers = (inputs[:, 0] > 100) == (inputs[:, 1] > 0)
    for _, model in fit_committee(inputs[:1000], answers[:1000]):
        guesses = probability([(1, model)], inputs[1000:]) > 0.5
        assert (guesses == answers[1000:]).mean() > 0.85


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


@pytest.mark.django_db
@pytest.mark.parametrize("name", METHODS)
def test_the_shipped_weights_are_for_the_rankers_features(name):
    make_posts(*FERRY_TALK)
    features = shipped_ranker(name).classifier.inputs.features
    assert list(ranked(make_article(), ranker=name)[0].features) == features
    assert {one for reason in METHODS[name].reasons for one in reason.features} <= set(features)
