"""Searching for what a stream did not bring."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from ingestion.collecting.interests import Interests
from ingestion.collecting.throttling import sampled_phrases, wanted_phrases
from ingestion.models import Article, Gap, HeadStart, Source
from ingestion.posts.intake import Intake
from ingestion.posts.links import note_short_links
from ingestion.sources.base import Connector, Purpose
from ingestion.sources.deliveries import Delivery, GapCause
from ingestion.timing import CURRENT_FOR, LOOK_BACK

HEAD_START_WITHIN = timedelta(hours=2)


def fill_a_gap(source: Source, connector: Connector, now: datetime) -> None:
    """The latest that an outage left. One that the budget left could not be paid for."""
    unfilled = source.gaps.filter(cause=GapCause.OUTAGE, search="")
    if gap := unfilled.filter(end__gt=now - CURRENT_FOR).first():
        start = max(gap.start, now - LOOK_BACK)
        phrases, found = wanted_phrases(now), list[Delivery]()
        outcome = Gap.Search.PARTIAL
        try:
            _store(connector.search(phrases, start, gap.end, Purpose.SEARCH), found)
            if start == gap.start and not (connector.closed.is_set() or sampled_phrases(now, now)):
                outcome = Gap.Search.COMPLETE
            unfilled.filter(pk=gap.pk, end=gap.end).update(search=outcome)
        finally:
            if found:  # to try again would be to pay again
                unfilled.filter(pk=gap.pk, end=gap.end).update(search=outcome)


def give_a_head_start(source: Source, connector: Connector, now: datetime) -> None:
    """One small page of what was said before a new article's phrases were listened for."""
    had_one = HeadStart.objects.filter(source=source, article=OuterRef("pk"))
    new = Article.objects.filter(
        ~Exists(had_one), extract_keywords_at=None, published_at__gt=now - HEAD_START_WITHIN
    )
    if article := new.order_by("-outlet__is_ours", "-published_at").first():
        wanted, start = wanted_phrases(now, article.phrases()), article.published_at - LOOK_BACK
        _store(connector.search(wanted, start, None, Purpose.HEAD_START), [])
        if not connector.closed.is_set():
            HeadStart.objects.create(source=source, article=article)


def _store(search: Iterator[Delivery], found: list[Delivery]) -> None:
    """What was paid for is stored, and left in `found`, whatever happens next."""
    try:
        for delivery in search:
            found.append(delivery)
    finally:
        if found:
            now, intake = timezone.now(), Intake.of(found)
            intake.store(now)
            note_short_links(intake.delivery.posts, Interests.current(now).sites, now)
