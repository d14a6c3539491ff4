"""Articles with their candidates and labels, ready for the experiments."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime

import msgspec
from django.utils import timezone

from ingestion.base.progress import progress_bar
from labeling.agreed import Example, agreed_examples
from labeling.evaluation.contenders import View
from labeling.evaluation.models import Record
from labeling.evaluation.recording import is_sampled, keep, record_of, unrecorded
from labeling.models import Label, Origin


@dataclass(frozen=True)
class Case:
    article: int
    day: date
    view: View
    view_without_links: View | None = None
    grades: dict[str, int] = field(default_factory=dict)  # by people
    readers_tags: frozenset[str] = frozenset()
    is_sampled: bool = False
    is_audited: bool = False


@dataclass(frozen=True)
class Casebook:
    cases: list[Case]
    pairs: int
    without_record: int  # the article was never ranked, or its posts expired first
    outside_bag: int


def gather_cases(now: datetime) -> Casebook:
    examples: dict[int, list[Example]] = defaultdict(list)
    for example in agreed_examples():
        examples[example.article_id].append(example)
    # Apart, because a person's grade takes the place of a reader's tag among the examples.
    readers: dict[int, set[str]] = defaultdict(set)
    by_readers = Label.objects.filter(origin=Origin.READER)
    for article, tag in by_readers.values_list("article", "hashtag__name"):
        readers[article].add(tag)
    cases = [
        Case(
            record.pk,
            timezone.localdate(record.article.published_at),
            msgspec.convert(record.view, View),
            msgspec.convert(record.view_without_links, View | None),
            {one.tag: one.grade for one in examples[record.pk] if not one.by_readers},
            frozenset(readers[record.pk]),
            is_sampled(record.pk),
            any(one.is_audit for one in examples[record.pk]),
        )
        for record in _records(now)
    ]
    pairs = sum(map(len, examples.values()))
    in_bag = [one.tag in case.view.bag for case in cases for one in examples[case.article]]
    return Casebook(cases, pairs, pairs - len(in_bag), in_bag.count(False))


def _records(now: datetime) -> list[Record]:
    """Those that are kept, and any that can still be made. A current article's is not kept."""
    current = []
    if missing := list(unrecorded(now)):
        with progress_bar("Features", len(missing), " articles") as bar:
            for article in missing:
                record = record_of(article, now)
                if now >= article.settles_at:
                    keep(record)
                else:
                    current.append(record)
                bar.update()
    kept = Record.objects.select_related("article").defer("article__body", "article__summary")
    return [*kept.order_by("pk"), *current]
