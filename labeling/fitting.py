"""Fitting a ranker's classifier to judged articles, and testing it on ones it has not seen."""

from collections.abc import Iterator, Sequence

from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from labeling.corpora import JudgedArticle
from labeling.judgments import CorpusError
from linking.classifier import Classifier
from linking.rankers import Method, Ranker
from linking.ranking import score
from linking.runs import RunLine

FOLDS = 5


def fit(articles: Sequence[JudgedArticle], method: Method, source: str = "") -> Classifier:
    """As in the paper, specific and general tags are both relevant.

    A candidate that nobody judged counts as irrelevant. Judges see only the leading candidates,
    and a classifier fitted on those alone overrates the rest.
    """
    rows, relevant = [], []
    for article in articles:
        for candidate in article.candidates:
            rows.append([candidate.features[name] for name in method.features])
            relevant.append(article.grades.get(candidate.tag, 0) > 0)
    if len(set(relevant)) < 2:
        raise CorpusError("Fitting needs both relevant and irrelevant tags among the candidates.")
    model = LogisticRegression().fit(rows, relevant)
    weights = zip(method.features, model.coef_[0], strict=True)
    return Classifier(
        weights={name: round(float(weight), 4) for name, weight in weights},
        intercept=round(float(model.intercept_[0]), 4),
        fitted_on=f"{len(rows):,} pairs from {source}",
    )


def cross_validate(articles: Sequence[JudgedArticle], method: Method) -> Iterator[RunLine]:
    """Each article, ranked by a classifier that was fitted without any of its pairs."""
    if len(articles) < FOLDS:
        raise CorpusError(f"Cross-validation needs at least {FOLDS} judged articles.")
    for training, held_out in KFold(FOLDS, shuffle=True, random_state=0).split(articles):
        ranker = Ranker("fold", method, fit([articles[index] for index in training], method))
        for article in (articles[index] for index in held_out):
            ranked = score(article.candidates, ranker)
            yield article.url, [(tag.tag, tag.score, tag.recommended) for tag in ranked]
