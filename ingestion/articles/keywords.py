"""The step that gives articles their keywords."""

from datetime import datetime

from ingestion.base.language_model import language_model
from ingestion.base.leases import claim
from ingestion.base.sweeps import finish
from ingestion.models import Article, Keyword
from ingestion.text.keywords import extract_keywords

BATCH = 50


def extract_due_keywords(now: datetime) -> int:
    """Do one batch, newest first, and make it due for ranking. Returns how many were taken."""
    leases = claim(Article.objects.defer("body"), "extract_keywords_at", now, BATCH)
    if not leases:
        return 0
    nlp = language_model()
    for lease in leases:
        with lease.isolated() as article:
            found = extract_keywords(nlp, article.headline, article.sub_headline)
            if not lease.finish():
                continue  # the headline changed meanwhile
            article.keywords.all().delete()
            Keyword.objects.bulk_create(
                Keyword(article=article, position=at, text=keyword.text, is_name=keyword.is_name)
                for at, keyword in enumerate(found, 1)
            )
            Article.objects.filter(pk=article.pk).update(rank_at=now)
    return len(leases)


def extract_all_due_keywords(now: datetime) -> None:
    due = Article.objects.filter(extract_keywords_at__lte=now).count()
    finish(extract_due_keywords, now, "Keywords", due)
