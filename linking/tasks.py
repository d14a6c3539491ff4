from celery import shared_task
from django.utils import timezone

from ingestion.articles import keywords, phrases
from ingestion.base.language_model import language_model
from ingestion.base.locks import lock_if_free
from ingestion.base.meaning_model import meaning_model
from ingestion.base.sweeps import sweep
from ingestion.base.watchdog import QUICK_LIMIT, SLOW_LIMIT, watchdog
from linking import embedding, lookout, scoring
from linking.rankers import live_ranker
from linking.stories import grouping, missing


@shared_task
def rank_articles() -> None:
    """Keywords and ranking in one task, so that a new article waits for one other task at most."""
    # The first sweep loads the models, so that the first article does not wait for them.
    language_model()
    meaning_model()
    with watchdog(QUICK_LIMIT):
        has_new = sweep(keywords.extract_due_keywords, seconds=0.2)
        sweep(lambda now: scoring.rank_due_articles(now, live_ranker()), seconds=0.2)
    if has_new:
        phrases.refresh_phrases(timezone.now())


@shared_task
def embed_posts() -> None:
    meaning_model()
    # For half of the time at most, so that a large import leaves a core and a half for the rest.
    with lock_if_free("meanings") as mine, watchdog(SLOW_LIMIT):
        if mine:
            sweep(embedding.embed_new_posts, seconds=1)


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
    # One at a time, or a slow turn could finish last and delete what the next one found.
    with lock_if_free("leads") as mine, watchdog(SLOW_LIMIT):
        if mine:
            missing.find_leads(timezone.now())
