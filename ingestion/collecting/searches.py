"""Searching for what a stream did not bring."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from ingestion.collecting.throttling import wanted_phrases
from ingestion.models import Article, Gap, HeadStart, Source
from ingestion.posts.intake import Intake
from ingestion.sources.base import BudgetSpentError, Connector, Purpose
from ingestion.sources.deliveries import Delivery, GapCause
from ingestion.timing import CURRENT_FOR, LOOK_BACK

HEAD_START_WITHIN = timedelta(hours=2)


def fill_a_gap(source: Source, connector: Connector, now: datetime) -> None:
    """The latest that an outage left. One that the budget left could not be paid for."""
    unfilled = source.gaps.filter(cause=GapCause.OUTAGE, search="")
    if gap := unfilled.filter(end__gt=now - CURRENT_FOR).first():
        start = max(gap.start, now - LOOK_BACK)
        found = connector.search(wanted_phrases(now), start, gap.end, Purpose.SEARCH)
        count, is_whole = _store(found)
        if (is_whole or count) and not connector.closed.is_set():
            outcome = Gap.Search.COMPLETE if is_whole and start == gap.start else Gap.Search.PARTIAL
            unfilled.filter(pk=gap.pk, end=gap.end).update(search=outcome)


def give_a_head_start(source: Source, connector: Connector, now: datetime) -> None:
    """One small page of what was said before a new article's phrases were listened for."""
    had_one = HeadStart.objects.filter(source=source, article=OuterRef("pk"))
    new = Article.objects.filter(
        ~Exists(had_one), extract_keywords_at=None, published_at__gt=now - HEAD_START_WITHIN
    )
    if article := new.order_by("-outlet__is_ours", "-published_at").first():
        wanted, start = wanted_phrases(now, article.phrases()), article.published_at - LOOK_BACK
        _, is_done = _store(connector.search(wanted, start, None, Purpose.HEAD_START))
        if is_done and not connector.closed.is_set():
            HeadStart.objects.create(source=source, article=article)


def _store(found: Iterator[Delivery]) -> tuple[int, bool]:
    """What was paid for is stored whatever happens next. Gives its count, and if it was all."""
    deliveries: list[Delivery] = []
    try:
        for delivery in found:
            deliveries.append(delivery)
    except BudgetSpentError:
        return len(deliveries), False
    finally:
        Intake.of(deliveries).store(timezone.now())
    return len(deliveries), True
