from celery import shared_task
from django.utils import timezone

from ingestion.base.sweeps import sweep
from linking import scoring
from linking.rankers import shipped_ranker


@shared_task
def rank_articles() -> None:
    # Less than the second between sweeps, so that a backlog never queues up ahead of new articles.
    sweep(lambda now: scoring.rank_due_articles(now, shipped_ranker()), seconds=0.5)


@shared_task
def score_the_day() -> None:
    scoring.score_the_day(timezone.now())
