"""A ranker fitted on one corpus, trained as a newsroom would on the other's earlier days."""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.held_out import FIGURES, JUDGED, Scorer, described
from labeling.corpora import JudgedArticle
from labeling.fitting import fit
from labeling.shortage import TooFewLabelsError
from labeling.training.learning import TAIL_SCORE, Lesson, Scored, learn
from labeling.training.trials import split, try_out
from linking.corrections import Correction
from linking.rankers import METHODS, Ranker
from linking.ranking import score
from linking.runs import as_json, run_tags
from linking.scoring import PAIRS_KEPT_WHEN_SETTLED

SIZES = (30, 300, 1000)
DRAWS = 20
EARLIER = 0.6
COLUMNS = ("went live", *FIGURES, "average_precision", "tail")

type Spoiler = Callable[[Lesson, random.Random], bool]
BAD_LABELS: dict[str, Spoiler] = {
    "graded at random": lambda lesson, chance: chance.random() < 0.5,
    "all graded wrongly": lambda lesson, chance: not lesson.is_relevant,
    "4 in 5 called relevant": lambda lesson, chance: chance.random() < 0.8,
    "4 in 5 called irrelevant": lambda lesson, chance: chance.random() < 0.2,
}


def report(corpora: Path, scorer: Scorer, *, earlier: bool) -> None:
    articles = described([corpora / corpus for corpus in JUDGED], "meaning")
    for corpus in JUDGED:
        other = fit([one for one in articles if one.corpus != corpus], METHODS["meaning"])
        own = [one for one in articles if one.corpus == corpus]
        own = earlier_and_later(own)[0] if earlier else own
        newsroom = Newsroom(own, Ranker("other", METHODS["meaning"], other), scorer)
        print(
            f"\n{corpus}: {len(newsroom.lessons):,} labels on earlier days, "
            f"{len(newsroom.later)} articles on later ones"
        )
        print(" " * 36 + "".join(f"{name:>18}" for name in COLUMNS))
        newsroom.print_row("no labels", [None])
        for size in (size for size in SIZES if size < len(newsroom.lessons)):
            draws = [newsroom.draw(size, seed) for seed in range(DRAWS)]
            newsroom.print_row(f"{size} labels", [newsroom.train(draw) for draw in draws])
        newsroom.print_row("all labels", [newsroom.train(newsroom.lessons)])
        for name, spoiler in BAD_LABELS.items():
            draws = [newsroom.draw(SIZES[0], seed, spoiler) for seed in range(DRAWS)]
            newsroom.print_row(f"{SIZES[0]}, {name}", [newsroom.train(draw) for draw in draws])


def earlier_and_later(
    articles: Sequence[JudgedArticle],
) -> tuple[list[JudgedArticle], list[JudgedArticle]]:
    in_order = sorted(articles, key=lambda article: (article.day, article.url))
    cut = [article.day for article in in_order].index(in_order[int(len(in_order) * EARLIER)].day)
    return in_order[:cut], in_order[cut:]


class Newsroom:
    def __init__(self, articles: Sequence[JudgedArticle], shipped: Ranker, scorer: Scorer) -> None:
        self.shipped, self.scorer = shipped, scorer
        earlier, self.later = earlier_and_later(articles)
        self.lessons: list[Lesson] = []
        self.pairs: dict[int, list[Scored]] = {}
        for number, article in enumerate(earlier):
            pairs = [
                Scored(
                    tag.tag,
                    tag.features,
                    tag.shipped_score,
                    shipped_specificity=tag.shipped_specificity,
                )
                for tag in score(article.settled, shipped)
                if not tag.withheld
            ]
            self.pairs[number] = pairs[:PAIRS_KEPT_WHEN_SETTLED]
            self.lessons += [
                Lesson(**vars(pair), article=number, is_relevant=grade > 0, is_specific=grade == 2)
                for pair in pairs
                if (grade := article.grades.get(pair.tag)) is not None
            ]
        self._figures: dict[str, list[float]] = {}

    def draw(self, size: int, seed: int, spoiler: Spoiler | None = None) -> list[Lesson]:
        chance = random.Random(seed)
        drawn = sorted(chance.sample(self.lessons, size), key=lambda lesson: lesson.article)
        return (
            [replace(one, is_relevant=spoiler(one, chance)) for one in drawn] if spoiler else drawn
        )

    def train(self, labels: Sequence[Lesson]) -> Correction | None:
        """As `train` does, trial included. None if nothing goes live."""
        try:
            lessons, test = split(labels, ())
        except TooFewLabelsError:
            return None
        correction = learn(lessons, self.pairs)
        trial = try_out(test, self.pairs, Correction(), correction, self.shipped.method)
        return None if trial.objection else correction

    def print_row(self, label: str, corrections: Sequence[Correction | None]) -> None:
        """The mean over draws, with the worst draw for the main figures."""
        rows = [[one is not None, *self._measure(one or Correction())] for one in corrections]
        columns = list(zip(*rows, strict=True))
        cells = [f"{fmean(column):.3f}" for column in columns]
        for place in (1, 2, 3, 6) if len(rows) > 1 else ():
            cells[place] += f" (>={min(columns[place]):.3f})"
        print(f"  {label:34}" + "".join(f"{cell:>18}" for cell in cells), flush=True)

    def _measure(self, correction: Correction) -> list[float]:
        if (key := repr(correction)) not in self._figures:
            # Reasons change no score, and take most of the time.
            method = replace(self.shipped.method, reasons=())
            ranker = replace(self.shipped, method=method, correction=correction)
            ranked = [(article, score(article.settled, ranker)) for article in self.later]
            figures = self.scorer(
                {article.url: article.grades for article in self.later},
                {article.url: as_json(run_tags(tags)) for article, tags in ranked},
            )
            tail = [
                tag.score
                for article, tags in ranked
                for tag in tags
                if 0 < tag.shipped_score < TAIL_SCORE and tag.tag not in article.grades
            ]
            self._figures[key] = [*(figures[name] for name in COLUMNS[1:-1]), fmean(tail)]
        return self._figures[key]
