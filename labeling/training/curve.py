"""What each threshold would give: how often a recommended tag is right, and how many get one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # which loads `stats` on first use, and so spares every command a second
from numpy.typing import NDArray

from labeling.evaluation.metrics import Estimate
from labeling.models import Label, Origin
from labeling.shortage import TooFewLabelsError, require_labels
from labeling.training.learning import corrected_scores
from labeling.training.lessons import leading_pairs, lessons_for, of_latest_articles
from linking.inputs import Table
from linking.models import Ranking
from linking.rankers import correction_of
from linking.ranking import MOST_RECOMMENDED
from linking.versions.models import RankerVersion

THRESHOLDS = [round(step * 0.05, 2) for step in range(6, 20)]
BANDS = (0.3, 0.5, 0.7, 0.9)
RECENT_ARTICLES = 200
PAIRS_READ = 5  # of each: a correction seldom lifts a later one into the first three
RECENT_LABELS = 600
FEWEST_LABELS, FEWEST_OF_EACH = 30, 3
FEWEST_ABOVE = 10
LEAST_REPRESENTED = 0.8  # of the tags above a threshold, the share in bands that have labels
# Readers' tags are all relevant, and editors rule mostly on mistakes.
NOT_SAMPLES = (Origin.READER, Origin.EDITOR)


@dataclass(frozen=True)
class Point:
    threshold: float
    coverage: float
    precision: Estimate | None


@dataclass(frozen=True)
class Curve:
    points: list[Point]
    articles: int
    labels: int
    shortage: str  # why no point has a precision


def live_curve(live: RankerVersion) -> Curve:
    correction = correction_of(live)
    rankings = Ranking.objects.filter(ranker=live.ranker).order_by("-article__published_at")
    articles = list(rankings.values_list("pk", flat=True)[:RECENT_ARTICLES])
    leaders = [
        np.sort(corrected_scores(pairs, correction))[-MOST_RECOMMENDED:]
        for pairs in leading_pairs(live, articles, PAIRS_READ).values()
    ]
    labels = Label.objects.exclude(origin__in=NOT_SAMPLES).exclude(article__in=live.learned_from)
    lessons = lessons_for(live, of_latest_articles(labels, RECENT_LABELS))
    return curve_of(
        corrected_scores(lessons, correction),
        [lesson.is_relevant for lesson in lessons],
        leaders,
        len(articles),
        sorted({*THRESHOLDS, live.threshold}),
    )


def curve_of(
    scores: Table,
    are_relevant: Sequence[bool],
    leaders: Sequence[Table],
    articles: int,
    thresholds: Sequence[float],
) -> Curve:
    """From labelled pairs' scores, and the three best scores of recent articles."""
    shown, answers = np.concatenate([[], *leaders]), np.array(are_relevant, bool)
    best = np.array([own.max() for own in leaders])
    shortage = ""
    try:
        require_labels(
            are_relevant, FEWEST_LABELS, FEWEST_OF_EACH, "of articles that it has not learned from"
        )
    except TooFewLabelsError as error:
        shortage = str(error)
    points = [
        Point(
            cut,
            int((best > cut).sum()) / max(articles, 1),
            None
            if shortage
            else _precision(scores[scores > cut], answers[scores > cut], shown[shown > cut]),
        )
        for cut in thresholds
    ]
    if not shortage and not any(point.precision for point in points):
        shortage = f"Label {FEWEST_ABOVE} more recommended tags, in the random audit."
    return Curve(points, articles, len(scores), shortage)


def _precision(scores: Table, answers: NDArray[np.bool_], shown: Table) -> Estimate | None:
    """Labelers see more than their share of doubtful tags, so each band of scores is weighted."""
    if len(scores) < FEWEST_ABOVE or not len(shown):
        return None
    band = np.digitize(scores, BANDS)
    in_band = np.bincount(np.digitize(shown, BANDS), minlength=len(BANDS) + 1)
    weights = in_band[band] / np.bincount(band)[band]
    if weights.sum() < LEAST_REPRESENTED * len(shown):
        return None
    share = float(np.average(answers, weights=weights))
    worth = weights.sum() ** 2 / (weights @ weights)  # as many equal labels would tell as much
    low, high = scipy.stats.beta.interval(0.95, share * worth + 0.5, (1 - share) * worth + 0.5)
    return Estimate(share, min(float(low), share), max(float(high), share))
