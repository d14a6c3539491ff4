"""The paper's Small, Medium and Large settings. Each raises `TooFewLabelsError` if it must."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ingestion.text.plain import counted
from labeling.evaluation.cases import Case
from labeling.evaluation.contenders import Choice, Contender, Features, contenders
from labeling.evaluation.metrics import TOP, Estimate, Outcomes, mean_of, ndcg, pair_metrics
from labeling.shortage import TooFewLabelsError, require_labels

FEWEST_PAIRS, FEWEST_OF_EACH = 30, 5
FEWEST_READERS_TAGS = 10
FEWEST_ARTICLES = 10
IN_BAG = "in the paper's bags"

type Figures = dict[str, Estimate | None]
type Training = list[tuple[Features, bool]]


@dataclass(frozen=True)
class Result:
    design: str
    figures: dict[str, Figures]  # by contender


def small(cases: Sequence[Case]) -> Result:
    """Trained on one day's labels and tested on a later day's: the two days that have most."""
    per_day = Counter(case.day for case in cases for _ in _graded_in_bag(case))
    days = sorted(day for day, _ in per_day.most_common(2))
    if len(days) < 2:
        where = "on the articles of " + ("another day" if days else "each of two days")
        raise TooFewLabelsError(f"Label {FEWEST_PAIRS} pairs {IN_BAG}, {where}.")
    earlier, later = ([case for case in cases if case.day == day] for day in days)
    training, test = _graded(earlier), _graded(later)
    for day, pairs in zip(days, (training, test), strict=True):
        _require(pairs, f"{IN_BAG}, on articles of {day}")
    tested = [(case, grades) for case in later if (grades := _graded_in_bag(case))]

    def figures(contender: Contender) -> Figures:
        rankings = [(case.article, contender(case.view), grades) for case, grades in tested]
        orders = [
            ([grades[choice.tag] for choice in choices if choice.tag in grades], grades)
            for _, choices, grades in rankings
            if any(grades.values())
        ]
        return _over_pairs(rankings) | _over_articles(orders)

    return _result(
        f"Trained on {len(training):,} pairs of {days[0]}, tested on {len(test):,} of {days[1]}.",
        training,
        figures,
    )


def medium(cases: Sequence[Case]) -> Result:
    """Trained on people's grades, and tested on readers' tags without the posts that gave them."""
    training = _graded(
        replace(case, grades={t: g for t, g in case.grades.items() if t not in case.readers_tags})
        for case in cases
    )
    _require(training, IN_BAG)
    tested = [
        (case.article, view, dict.fromkeys(sorted(tags), 1))
        for case in cases
        if (view := case.view_without_links) and (tags := case.readers_tags & view.bag.keys())
    ]
    count = sum(len(tags) for *_, tags in tested)
    found = (
        f"{count:,} of the {sum(len(case.readers_tags) for case in cases):,} tags on posts that "
        "link to an article are still in its bag with those posts withheld."
    )
    if count < FEWEST_READERS_TAGS:
        raise TooFewLabelsError(
            f"{found} It takes {FEWEST_READERS_TAGS - count} more. They are gathered from readers' "
            "posts, so keep a source running."
        )

    def figures(contender: Contender) -> Figures:
        rankings = [(article, contender(view), tags) for article, view, tags in tested]
        return {"Recall": _over_pairs(rankings)["Recall"]}

    return _result(f"Trained on {len(training):,} pairs. {found}", training, figures)


def large(cases: Sequence[Case]) -> Result:
    """Trained on grades and readers' tags, and judged by the first three of a random sample."""
    judged = [case for case in cases if case.grades and (case.is_sampled or case.is_audited)]
    if len(judged) < FEWEST_ARTICLES:
        more = counted(FEWEST_ARTICLES - len(judged), "more article")
        raise TooFewLabelsError(f"Label the tags of {more} in the random audit.")
    rest = [case for case in cases if not (case.is_sampled or case.is_audited)]
    training = _graded(rest)
    _require(training, f"{IN_BAG}, outside the random audit")
    training += [
        (case.view.bag[tag], True)
        for case in rest
        for tag in sorted(case.readers_tags & case.view.bag.keys() - case.grades.keys())
    ]
    sample = [case for case in cases if case.is_sampled]

    def figures(contender: Contender) -> Figures:
        tagged = [(case, shown) for case in judged if (shown := _shown(contender(case.view)))]
        rankings = [
            (case.article, shown, {one.tag: case.grades.get(one.tag, 0) for one in shown})
            for case, shown in tagged
        ]
        orders = [
            (list(grades.values()), case.grades)
            for (case, _), (*_, grades) in zip(tagged, rankings, strict=True)
        ]
        return {
            "Precision": _over_pairs(rankings)["Precision"] if rankings else None,
            **_over_articles(orders),
            "Tagged": mean_of([bool(_shown(contender(case.view))) for case in sample]),
            "Unjudged": mean_of([one.tag not in c.grades for c, shown in tagged for one in shown]),
        }

    return _result(
        f"Trained on {len(training):,} pairs, judged on {len(judged):,} other articles drawn at "
        f"random. Tagged is the share of {len(sample):,} random articles that get a tag. "
        "Unjudged tags count as wrong.",
        training,
        figures,
    )


EXPERIMENTS = {"Small": small, "Medium": medium, "Large": large}


def _result(design: str, training: Training, figures: Callable[[Contender], Figures]) -> Result:
    fitted = contenders([features for features, _ in training], [answer for _, answer in training])
    return Result(design, {name: figures(contender) for name, contender in fitted.items()})


def _graded_in_bag(case: Case) -> dict[str, int]:
    return {tag: grade for tag, grade in case.grades.items() if tag in case.view.bag}


def _graded(cases: Iterable[Case]) -> Training:
    return [
        (case.view.bag[tag], grade > 0)
        for case in cases
        for tag, grade in _graded_in_bag(case).items()
    ]


def _require(pairs: Training, where: str) -> None:
    require_labels([answer for _, answer in pairs], FEWEST_PAIRS, FEWEST_OF_EACH, where)


def _shown(choices: Sequence[Choice]) -> list[Choice]:
    return [choice for choice in choices[:TOP] if choice.is_relevant]


def _over_pairs(rankings: Sequence[tuple[int, Sequence[Choice], Mapping[str, int]]]) -> Figures:
    """Of each article's graded tags. One that a contender does not list, it calls irrelevant."""
    articles, relevant, chosen = [], [], []
    for article, choices, grades in rankings:
        by_tag = {choice.tag: choice for choice in choices}
        for tag, grade in grades.items():
            articles.append(article)
            relevant.append(grade > 0)
            chosen.append(by_tag.get(tag, Choice(tag, 0, False)))
    predicted, scores = [one.is_relevant for one in chosen], [one.score for one in chosen]
    return pair_metrics(
        Outcomes(np.array(relevant), np.array(predicted), np.array(scores)), articles
    )


def _over_articles(orders: Sequence[tuple[Sequence[int], Mapping[str, int]]]) -> Figures:
    """From the grades of each article's tags in a contender's order, and all that are known."""
    return {
        "Precision@1": mean_of([any(order[:1]) for order, _ in orders]),
        "NDCG@3": mean_of(
            [ndcg(order, list(known.values())) for order, known in orders if any(known.values())]
        ),
    }
