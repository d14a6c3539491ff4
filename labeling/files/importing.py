"""Storing the labels of a file. Safe to repeat."""

from dataclasses import asdict, replace
from datetime import datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from django.utils import timezone

from ingestion.files.options import FileOptions
from ingestion.files.report import Report
from ingestion.models import Article, Hashtag
from ingestion.text.plain import one_line
from labeling.files.reading import IncomingLabel, read_labels
from labeling.models import Label, Origin
from labeling.snapshots import Snapshot, snapshots_of

BATCH = 500
NO_FEATURES = "not among the article's ranked tags, so not yet of use for training"
REGRADED = "replaced another grade under the same name; two labelers need a name each"
OUTDATED = "left out, because the same person has graded the pair since"


def import_labels(path: Path, now: datetime, options: FileOptions, who: str = "") -> Report:
    """`who` is the labeler of the rows that name none."""
    report = Report(path, "label")
    importer = _Importer(report, now, who)
    report.new = sum(read_labels(report, options, timezone.get_default_timezone(), importer.store))
    importer.save_new()
    return report


class _Key(NamedTuple):
    article_id: int
    hashtag_id: int
    origin: str
    who: str


class _Importer:
    def __init__(self, report: Report, now: datetime, who: str) -> None:
        self.report, self.now, self.who = report, now, who
        self.article_at = cache(_article_at)
        self.snapshots_of = lru_cache(1000)(snapshots_of)
        self.hashtag = cache(_hashtag)
        self.labels_of = lru_cache(1000)(_labels_of)
        self.grades: dict[_Key, int] = {}
        self.unsaved: list[Label] = []

    def store(self, incoming: IncomingLabel) -> bool:
        """Returns whether it is new."""
        article = self.article_at(incoming.url, incoming.headline)
        if article is None:
            raise ValueError(f"no article is stored for {incoming.url}; import the article first")
        hashtag = self.hashtag(incoming.tag, incoming.spelling)
        who = "" if incoming.origin == Origin.READER else incoming.who or self.who
        key = _Key(article, hashtag.pk, incoming.origin, who)
        is_repeat = key in self.grades
        if self.grades.setdefault(key, incoming.grade) != incoming.grade:
            raise ValueError(
                f"an earlier line gives {hashtag} another grade for this article; "
                "if two people graded it, name them in a who column"
            )
        snapshot = Snapshot(**incoming.snapshot)
        # Any other label was given on the pair as it was then, which today's may not be like.
        if not incoming.snapshot and incoming.origin == Origin.IMPORT:
            snapshot = self.snapshots_of(article).get(hashtag.pk, snapshot)
        label = self._saved(key) if is_repeat else self.labels_of(article).get(key)
        is_new = label is None
        if label:
            self._update(label, incoming, snapshot)
        else:
            given = {"grade": incoming.grade, "given_at": incoming.given_at or self.now}
            label = Label(**key._asdict(), **given, **vars(snapshot), queue=incoming.queue)
            self.unsaved.append(label)
            if len(self.unsaved) >= BATCH:
                self.save_new()
        if not (label.features or snapshot.features):
            self.report.warnings[NO_FEATURES] += 1
        return is_new

    def save_new(self) -> None:
        Label.objects.bulk_create(self.unsaved, ignore_conflicts=True)
        self.unsaved.clear()

    def _saved(self, key: _Key) -> Label | None:
        """As this file's earlier line left it."""
        self.save_new()
        return Label.objects.filter(**key._asdict()).first()

    def _update(self, label: Label, incoming: IncomingLabel, snapshot: Snapshot) -> None:
        changes = {}
        if snapshot.features and not label.features:
            changes = asdict(
                replace(snapshot, example_ids=label.example_ids or snapshot.example_ids)
            )
        if label.grade != incoming.grade:
            if incoming.given_at and incoming.given_at.timestamp() < int(
                label.given_at.timestamp()
            ):
                self.report.warnings[OUTDATED] += 1
            else:
                self.report.warnings[REGRADED] += 1
                changes |= {"grade": incoming.grade, "given_at": incoming.given_at or self.now}
        if changes:
            self.report.updated += Label.objects.filter(pk=label.pk).update(**changes)


def _hashtag(name: str, spelling: str) -> Hashtag:
    return Hashtag.objects.get_or_create(name=name, defaults={"spelling": spelling})[0]


def _labels_of(article: int) -> dict[_Key, Label]:
    labels = Label.objects.filter(article=article)
    return {_Key(article, one.hashtag_id, one.origin, one.who): one for one in labels}


def _article_at(url: str, headline: str) -> int | None:
    found = Article.objects.at_url(url).values_list("pk", "headline").first()
    if found and headline not in ("", one_line(found[1])):
        # An outlet may reuse an address, which then stays with the newest of its articles.
        earlier = Article.objects.filter(url=url, headline=headline)
        found = earlier.values_list("pk", "headline").first() or found
    return found[0] if found else None
