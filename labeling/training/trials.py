"""Holding back the latest articles, and trying a new correction against the live one on them."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import scipy  # which loads `stats` on first use, and so spares every command a second

from ingestion.text.plain import counted
from labeling.shortage import TooFewLabelsError, require_labels
from labeling.training.learning import Candidates, Lesson, corrected_scores, losses
from labeling.training.showing import first_tags, first_three, show
from linking.corrections import Correction, log_odds
from linking.evidence import Evidence
from linking.rankers import Method

FEWEST_LABELS = 30
FEWEST_OF_EACH = 5  # relevant and irrelevant
FEWEST_TO_LEARN, FEWEST_TO_TEST = 15, 10
FEWEST_OF_EACH_IN_PART = 2
FEWEST_ARTICLES_TO_TEST = 3
HELD_BACK = 1 / 3
ENOUGH_TO_TEST = 300
CONFIDENCE = 0.8  # that the gain is not luck
MOST_LIKE_GUESSING = 0.05


@dataclass(frozen=True)
class Marks:
    loss: float
    first_tags: float
    first_three: float
    # The chance that guesses would tell relevant from irrelevant as well as its scores do.
    like_guessing: float
    right: int  # labels that it agrees with, at the threshold


@dataclass(frozen=True)
class Trial:
    labels: int
    articles: int
    live: Marks
    new: Marks
    confidence: float

    @property
    def objection(self) -> str:
        """Why the new version should not go live, if there is a reason."""
        if self.new.loss >= self.live.loss:
            return "Its scores were no closer to your labels."
        if self.confidence < CONFIDENCE:
            return "Its gain was small enough to be luck."
        # Careless labels reward any version that is less sure of itself.
        if self.new.like_guessing > MOST_LIKE_GUESSING:
            return (
                "It could not tell the relevant tags from the others. "
                "Label more, and include the random audit: the tags in Most useful are the hardest."
            )
        if self.new.first_tags < self.live.first_tags:
            return "The tags that it put first were worse."
        if self.new.first_three < self.live.first_three:
            return "It put the first three tags in a worse order."
        return ""


def split(lessons: Sequence[Lesson], seen: Container[int]) -> tuple[list[Lesson], list[Lesson]]:
    """Of lessons oldest article first: some to learn from, and later ones to test on.

    `seen` are the articles that the live version learned from, which would flatter it.
    Readers' tags test nothing: a ranker that liked every tag would get them all right.
    """
    graded = [lesson for lesson in lessons if not lesson.by_readers]
    require_labels([lesson.is_relevant for lesson in graded], FEWEST_LABELS, FEWEST_OF_EACH)
    wanted = min(len(graded) * HELD_BACK, ENOUGH_TO_TEST)
    earlier = Counter(lesson.is_relevant for lesson in graded)
    later: Counter[bool] = Counter()
    test: list[Lesson] = []
    articles = kept = 0
    for article, group in groupby(reversed(graded), lambda lesson: lesson.article):
        own = list(group)
        earlier.subtract(lesson.is_relevant for lesson in own)
        if kept >= wanted or not _suffices(earlier, FEWEST_TO_LEARN):
            break
        if article not in seen:
            test += own
            articles += 1
            later.update(lesson.is_relevant for lesson in own)
            if articles >= FEWEST_ARTICLES_TO_TEST and _suffices(later, FEWEST_TO_TEST):
                kept = len(test)
    if not kept:
        lacking = sum(max(FEWEST_OF_EACH_IN_PART - later[kind], 0) for kind in (False, True))
        more = max(FEWEST_TO_TEST - len(test), FEWEST_ARTICLES_TO_TEST - articles, lacking)
        raise TooFewLabelsError(
            f"Label at least {counted(more, 'more pair')} on newer articles. A new version is "
            f"tested on {FEWEST_ARTICLES_TO_TEST} or more that no version in the test has learned "
            "from, with both relevant and irrelevant tags."
        )
    first_tested = [lesson.article for lesson in lessons].index(test[-1].article)
    return list(lessons[:first_tested]), test


def try_out(
    test: Sequence[Lesson],
    candidates: Candidates,
    live: Correction,
    new: Correction,
    method: Method[Evidence],
) -> Trial:
    answers = np.array([lesson.is_relevant for lesson in test])
    articles, article_of = np.unique([lesson.article for lesson in test], return_inverse=True)
    marks, article_losses = [], []
    for correction in (live, new):
        scores = corrected_scores(test, correction)
        lost = losses(log_odds(scores), answers.astype(float))
        shown = show(test, candidates, correction, method)
        apart = scipy.stats.mannwhitneyu(scores[answers], scores[~answers], alternative="greater")
        marks.append(
            Marks(
                loss=float(lost.mean()),
                first_tags=first_tags(shown),
                first_three=first_three(shown),
                like_guessing=float(apart.pvalue),
                right=int(((scores > method.threshold) == answers).sum()),
            )
        )
        article_losses.append(np.bincount(article_of, lost))
    # By article, because one article's pairs are not independent.
    gains = article_losses[0] - article_losses[1]
    error = gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-12
    confidence = float(scipy.stats.t.cdf(gains.mean() / error, len(gains) - 1))
    return Trial(len(test), len(articles), marks[0], marks[1], confidence)


def _suffices(answers: Counter[bool], fewest: int) -> bool:
    has_both = min(answers[False], answers[True]) >= FEWEST_OF_EACH_IN_PART
    return has_both and answers.total() >= fewest
