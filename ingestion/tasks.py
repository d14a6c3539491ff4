"""Celery's ways in. Each task sweeps for due rows, so any of them may be lost or run twice."""

import logging

from celery import Task, shared_task
from django.db import transaction
from django.utils import timezone
from kombu.exceptions import OperationalError

from ingestion.articles import pages, phrases
from ingestion.base.locks import lock_if_free
from ingestion.base.sweeps import sweep
from ingestion.base.watchdog import SLOW_LIMIT, watchdog
from ingestion.collecting import throttling
from ingestion.feeds.polling import poll_due_feeds
from ingestion.posts import expiry, links, tidying

log = logging.getLogger(__name__)


def nudge(task: Task) -> None:
    """Run a sweep as soon as this transaction commits, rather than at its next turn."""

    def send() -> None:
        try:
            task.apply_async(retry=False)
        except OperationalError as error:
            log.warning("The broker is down, so %s waits for its next turn: %s", task.name, error)

    transaction.on_commit(send)


@shared_task
@watchdog(SLOW_LIMIT)
def poll_feeds() -> None:
    poll_due_feeds(timezone.now())


@shared_task
@watchdog(SLOW_LIMIT)
def fetch_pages() -> None:
    # One sweep at a time keeps the load on newsrooms' sites low.
    with lock_if_free("pages") as mine:
        if mine:
            sweep(pages.fetch_due_pages, seconds=30)


@shared_task
def refresh_phrases() -> None:
    phrases.refresh_phrases(timezone.now())


@shared_task
def expire_posts() -> None:
    with lock_if_free("expiry") as mine:
        if mine:
            sweep(expiry.drop_unchecked_text, seconds=120)
            sweep(expiry.delete_expired_posts, seconds=120)
            expiry.forget_old_notes(timezone.now())


@shared_task
def delete_unused_hashtags() -> None:
    tidying.delete_unused_hashtags()


@shared_task
def rebuild_indexes() -> None:
    tidying.rebuild_indexes()


@shared_task
@watchdog(SLOW_LIMIT)
def follow_links() -> None:
    with lock_if_free("links") as mine:
        if mine:
            sweep(links.follow_due_links, seconds=10)


@shared_task
def review_phrases() -> None:
    if throttling.review_phrases(timezone.now()):
        refresh_phrases()
