"""Fitting a ranker's classifier to judged articles, and testing it on ones it has not seen."""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from sklearn.decomposition import PCA
from sklearn.model_selection import KFold

from labeling.corpora import JudgedArticle
from labeling.judgments import CorpusError
from labeling.learners import Answers, fit_committee, fit_logistic
from linking.classifier import Classifier, Committee
from linking.evidence import Evidence
from linking.inputs import Inputs
from linking.meanings import name_meaning, stacked
from linking.rankers import Method, Ranker
from linking.ranking import DescribedTag, score, table_of
from linking.runs import RunLine, run_tags

FOLDS = 5
NAME_AXES = 96
THINNED_WEIGHT = 0.25  # enough to calibrate the scores, without blunting them for a full stream


def fit(
    articles: Sequence[JudgedArticle], method: Method[Evidence], source: str = ""
) -> Classifier:
    """As in the paper, specific and general tags are both relevant.

    A candidate that nobody judged counts as irrelevant. Judges see only the leading candidates,
    and a classifier fitted on those alone overrates the rest.
    """
    rankings = [
        ([tag for tag in tags if not tag.withheld], article.grades, weight)
        for article in articles
        for tags, weight in [
            (article.at_publication, 1.0),
            (article.settled, 1.0),
            *((few, THINNED_WEIGHT) for few in article.thinned),
        ]
    ]
    tags = [tag for rivals, *_ in rankings for tag in rivals]
    grades = np.array([judged.get(tag.tag, 0) for rivals, judged, _ in rankings for tag in rivals])
    weights = np.array([weight for rivals, _, weight in rankings for _ in rivals])
    if set(grades) != {0, 1, 2}:
        raise CorpusError("Fitting needs candidates of every grade: 0, 1 and 2.")
    features = list(tags[0].features)
    inputs = Inputs(features) if method.is_linear else Inputs(features, True, _name_axes(tags))
    table = np.vstack([table_of(rivals, inputs) for rivals, *_ in rankings])

    def learn(rows: Answers, answers: Answers) -> Committee:
        if method.is_linear:
            return fit_logistic(table[rows], answers[rows])
        return fit_committee(table[rows], answers[rows], weights[rows], len(inputs.name_axes))

    return Classifier(
        fitted_on=f"{len(tags):,} pairs from {source}",
        inputs=inputs,
        relevance=learn(grades >= 0, grades > 0),
        specificity=learn((grades > 0) & (weights == 1), grades == 2),
    )


def held_out(
    articles: Sequence[JudgedArticle],
    method: Method[Evidence],
    group_of: Callable[[JudgedArticle], Hashable] = lambda article: article.url,
) -> Iterator[tuple[JudgedArticle, Ranker]]:
    """Each article, with a ranker that was fitted without anything of its group."""
    groups = list(dict.fromkeys(map(group_of, articles)))
    if len(groups) < 2:
        raise CorpusError("Cross-validation needs at least two judged articles.")
    for _, chosen in KFold(min(FOLDS, len(groups)), shuffle=True, random_state=0).split(groups):
        unseen = {groups[index] for index in chosen}
        training = [article for article in articles if group_of(article) not in unseen]
        ranker = Ranker("fold", method, fit(training, method))
        yield from ((article, ranker) for article in articles if group_of(article) in unseen)


def cross_validate(articles: Sequence[JudgedArticle], method: Method[Evidence]) -> list[RunLine]:
    return [
        (article.url, run_tags(score(article.settled, ranker)))
        for article, ranker in held_out(articles, method)
    ]


def _name_axes(tags: Sequence[DescribedTag]) -> list[list[float]]:
    names = stacked(map(name_meaning, {tag.tag: tag.spelling for tag in tags}.values()))
    axes = PCA(min(NAME_AXES, len(names) - 1), random_state=0).fit(names).components_
    return list(axes.astype(float).round(4).tolist())
