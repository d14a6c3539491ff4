"""The step that gives articles their language and keywords."""

from datetime import datetime

from ingestion.base.language_model import language_model
from ingestion.base.leases import claim
from ingestion.base.sweeps import finish
from ingestion.models import Article, Keyword
from ingestion.text.keywords import FoundKeyword, extract_keywords
from ingestion.text.language import ENGLISH, language_of

BATCH = 50


def extract_due_keywords(now: datetime) -> int:
    """Do one batch, newest first, and make it due for ranking. Returns how many were taken."""
    leases = claim(Article.objects.defer("body"), "extract_keywords_at", now, BATCH)
    if not leases:
        return 0
    language_model()  # a missing model is no fault of the articles'
    for lease in leases:
        with lease.isolated() as article:
            language, found = language_and_keywords(article)
            if not lease.finish():
                continue  # the headline changed meanwhile
            article.keywords.all().delete()
            Keyword.objects.bulk_create(
                Keyword(article=article, position=at, text=keyword.text, is_name=keyword.is_name)
                for at, keyword in enumerate(found, 1)
            )
            Article.objects.filter(pk=article.pk).update(language=language, rank_at=now)
    return len(leases)


def language_and_keywords(article: Article) -> tuple[str, list[FoundKeyword]]:
    """Only English has keywords: the tagger takes every word of another language for a name."""
    headline, sub_headline = article.headline, article.sub_headline
    language = language_of(f"{headline} {sub_headline}", article.declared_language)
    if language != ENGLISH:
        return language, []
    return language, extract_keywords(language_model(), headline, sub_headline)


def extract_all_due_keywords(now: datetime) -> None:
    due = Article.objects.filter(extract_keywords_at__lte=now).count()
    finish(extract_due_keywords, now, "Keywords", due)
