"""The Celery app and its schedule. Celery itself reads CELERY_BROKER_URL from the environment."""

import logging
import os
import sys
from datetime import timedelta
from typing import Any

from celery import Celery, Task
from celery.schedules import crontab
from django.conf import settings
from django.db import InterfaceError, OperationalError, close_old_connections, connection

from ingestion.text.plain import one_line
from ingestion.timing import PHRASE_REFRESH_INTERVAL

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsrooms.settings")
os.environ["CELERY_SKIP_CHECKS"] = "1"  # they need the database, for which a worker can wait
log = logging.getLogger(__name__)

# A new article waits for whichever of these is running, so nothing long belongs here.
QUICK_TASKS = (
    "ingestion.tasks.refresh_phrases",
    "ingestion.tasks.review_phrases",
    "linking.tasks.rank_articles",
    "linking.tasks.notice_new_evidence",
    "linking.tasks.group_articles",
    "newsrooms.alerts.tasks.queue_briefs",
    "newsrooms.alerts.tasks.notice_silence",
)


def sweep(task: str, every: timedelta) -> dict[str, Any]:
    # A sweep that waited long has successors behind it, which will find the same rows.
    patience = min(every.total_seconds() * 4, every.total_seconds() + 60)
    return {"task": task, "schedule": every, "options": {"expires": patience}}


def at(task: str, **when: Any) -> dict[str, Any]:
    return {"task": task, "schedule": crontab(minute=0, **when)}


def pulse(process: str, queue: str) -> dict[str, Any]:
    # However late, it shows that the queue is moving.
    task = f"newsrooms.tasks.{process}_pulse"
    return {"task": task, "schedule": 2, "options": {"queue": queue, "expires": 60}}


class PatientTask(Task):
    """A sweep that finds the database gone says so in a line. The next one tries again."""

    def before_start(self, *_: object) -> None:
        close_old_connections()  # as before a request: it is kept until it is broken or old

    def __call__(self) -> None:
        try:
            super().__call__()
        except (InterfaceError, OperationalError) as error:
            if connection.connection and connection.is_usable():
                raise
            log.warning("%s is waiting for the database: %s", self.name, one_line(str(error)))


app = Celery("intheknow", task_cls=PatientTask)
app.conf.update(
    CELERY_DB_REUSE_MAX=sys.maxsize,  # or Celery would connect afresh for each task
    timezone=settings.TIME_ZONE,
    task_ignore_result=True,
    task_default_queue="slow",
    task_queues={name: {"routing_key": name} for name in ("quick", "slow")},
    task_routes={task: {"queue": "quick"} for task in QUICK_TASKS},
    worker_hijack_root_logger=False,
    worker_redirect_stdouts=False,
    worker_enable_remote_control=False,
    broker_connection_max_retries=None,
    beat_scheduler="newsrooms.health.scheduler:PulsingScheduler",
    # Rows say when they are due, so these only set how soon a due row is noticed.
    beat_schedule={
        "worker's pulse": pulse("worker", "quick"),
        "fetcher's pulse": pulse("fetcher", "slow"),
        "poll feeds": sweep("ingestion.tasks.poll_feeds", timedelta(seconds=5)),
        "fetch pages": sweep("ingestion.tasks.fetch_pages", timedelta(seconds=3)),
        "refresh phrases": sweep("ingestion.tasks.refresh_phrases", PHRASE_REFRESH_INTERVAL),
        "rank articles": sweep("linking.tasks.rank_articles", timedelta(seconds=0.25)),
        "embed posts": sweep("linking.tasks.embed_posts", timedelta(seconds=2)),
        "notice evidence": sweep("linking.tasks.notice_new_evidence", timedelta(seconds=3)),
        "group articles": sweep("linking.tasks.group_articles", timedelta(seconds=2)),
        "find leads": sweep("linking.tasks.find_leads", timedelta(minutes=1)),
        "expire posts": sweep("ingestion.tasks.expire_posts", timedelta(minutes=10)),
        "follow links": sweep("ingestion.tasks.follow_links", timedelta(seconds=3)),
        "review phrases": sweep("ingestion.tasks.review_phrases", timedelta(seconds=15)),
        "watch reaction": sweep("newsrooms.alerts.tasks.watch_reaction", timedelta(seconds=5)),
        "deliver messages": sweep("newsrooms.alerts.tasks.deliver_messages", timedelta(seconds=2)),
        "queue briefs": sweep("newsrooms.alerts.tasks.queue_briefs", timedelta(seconds=30)),
        "notice silence": sweep("newsrooms.alerts.tasks.notice_silence", timedelta(seconds=30)),
        "keep records": sweep("labeling.tasks.keep_records", timedelta(minutes=1)),
        "gather labels": sweep("labeling.tasks.gather_labels", timedelta(minutes=1)),
        "record changes": sweep("newsrooms.api.tasks.record_changes", timedelta(seconds=2)),
        "expire changes": sweep("newsrooms.api.tasks.expire_changes", timedelta(minutes=10)),
        "score the day": at("linking.tasks.score_the_day", hour=0),
        "delete hashtags": at("ingestion.tasks.delete_unused_hashtags", hour=4),
        "rebuild indexes": at("ingestion.tasks.rebuild_indexes", hour=5, day_of_week="sunday"),
    },
)
app.set_default()
app.autodiscover_tasks()
