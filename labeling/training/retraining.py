"""Making a new version from the labels. The button and `train` both come here."""

from dataclasses import asdict
from datetime import datetime

import msgspec
from django.db import transaction

from ingestion.text.plain import counted
from labeling.models import Label, Origin
from labeling.shortage import TooFewLabelsError
from labeling.training.learning import Lesson, learn
from labeling.training.lessons import leading_pairs, lessons_for, of_latest_articles
from labeling.training.trials import Trial, split, try_out
from linking.rankers import correction_of, live_ranker, live_version
from linking.scoring import PAIRS_KEPT_WHEN_SETTLED
from linking.versions.models import Kind, RankerVersion
from linking.versions.switching import lock_versions, locked_live_version, make_live, successor

# The newest, so that the button answers in seconds however long the newsroom has labelled.
MOST_GRADED, MOST_BY_READERS = 10_000, 5_000
AFTER_FAILING = "Your labels are kept, so label more and retrain. It often takes a few hundred."


@transaction.atomic
def retrain(who: str, now: datetime) -> RankerVersion:
    """The new version, which is live if it passed its trial. Raises `TooFewLabelsError`."""
    lock_versions()
    live = live_version()  # not saved yet, or each try with too few labels would use up a number
    lessons, test = split(_lessons(live), set(live.learned_from))
    articles = sorted({lesson.article for lesson in lessons})
    correction = learn(lessons, leading_pairs(live, articles, PAIRS_KEPT_WHEN_SETTLED))
    before = correction_of(live)
    if correction == before:
        raise TooFewLabelsError(
            f"{live} has learned all that it can from these labels. Label some newer articles."
        )
    later = leading_pairs(live, {lesson.article for lesson in test}, PAIRS_KEPT_WHEN_SETTLED)
    trial = try_out(test, later, before, correction, live_ranker().method)
    version = successor(locked_live_version(now), Kind.TRAINED, who, now)
    version.correction = msgspec.to_builtins(correction)
    version.learned_from, version.labels = articles, len(lessons)
    version.trial, version.is_fit = asdict(trial), not trial.objection
    version.save()
    if version.is_fit:
        make_live(version, now)
    return version


def outcome_of(version: RankerVersion) -> str:
    """Of its trial, in plain words."""
    if version.trial is None:
        return ""
    trial = msgspec.convert(version.trial, Trial)
    return (
        f"It learned from {counted(version.labels, 'label')} and was tested on {trial.labels:,} "
        f"more, from {counted(trial.articles, 'later article')}. It agreed with "
        f"{trial.new.right:,} of those, and version {version.parent_id} with {trial.live.right:,}. "
        + (trial.objection or "Its scores were closer to your labels, and its first tags no worse.")
    )


def announcement(version: RankerVersion) -> str:
    if version.is_fit:
        return f"{version} is live, and current articles will be ranked again."
    return f"{version} did not pass its test, so nothing has changed."


def report_of(version: RankerVersion) -> str:
    """For whoever has just retrained."""
    report = f"{announcement(version)} {outcome_of(version)}"
    return report if version.is_fit else f"{report} {AFTER_FAILING}"


def _lessons(live: RankerVersion) -> list[Lesson]:
    graded = of_latest_articles(Label.objects.exclude(origin=Origin.READER), MOST_GRADED)
    readers = of_latest_articles(Label.objects.filter(origin=Origin.READER), MOST_BY_READERS)
    # Whole articles, so that a reader's tag is never parted from a grade that overrules it.
    articles = (graded | readers).values("article")
    return lessons_for(live, Label.objects.filter(article__in=articles))
