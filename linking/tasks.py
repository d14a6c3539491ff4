from celery import shared_task
from django.utils import timezone

from ingestion.base.meaning_model import meaning_model
from ingestion.base.sweeps import sweep
from ingestion.base.watchdog import QUICK_LIMIT, watchdog
from linking import lookout, scoring
from linking.rankers import live_ranker
from linking.stories import grouping, missing


@shared_task
def rank_articles() -> None:
    meaning_model()  # loaded by the first sweep, so that the first article does not wait for it
    # Briefly, so that a backlog of rankings never keeps a new article from its keywords.
    with watchdog(QUICK_LIMIT):
        sweep(lambda now: scoring.rank_due_articles(now, live_ranker()), seconds=0.2)


@shared_task
def notice_new_evidence() -> None:
    lookout.notice_new_evidence(timezone.now())


@shared_task
def score_the_day() -> None:
    scoring.score_the_day(timezone.now())


@shared_task
def group_articles() -> None:
    meaning_model()  # which may have to be downloaded, and that is no hang
    with watchdog(QUICK_LIMIT):
        sweep(grouping.group_due_articles, seconds=0.2)


@shared_task
def find_leads() -> None:
    missing.find_leads(timezone.now())
