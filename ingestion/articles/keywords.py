"""The step that gives articles their language and keywords."""

from collections.abc import Sequence
from datetime import datetime

from django.db import transaction

from ingestion.base.language_model import language_model
from ingestion.base.leases import claim
from ingestion.base.sweeps import finish
from ingestion.models import Article, Keyword
from ingestion.text.keywords import FoundKeyword, extract_keywords
from ingestion.text.language import ENGLISH, language_of

BATCH = 20


def extract_due_keywords(now: datetime) -> int:
    """Do one batch, newest first, and make it due for ranking. Returns how many were taken."""
    articles = Article.objects.defer("body")
    leases = claim(articles, "extract_keywords_at", now, BATCH, needs=language_model)
    for lease in leases:
        with lease.isolated() as article:
            language, found = language_and_keywords(article)
            if not lease.finish():
                continue  # the headline changed meanwhile
            if Article.objects.filter(pk=article.pk, has_edited_keywords=False).exists():
                _replace_keywords(article, found)
            Article.objects.filter(pk=article.pk).update(language=language, rank_at=now)
    return len(leases)


@transaction.atomic
def edit_keywords(article: Article, texts: Sequence[str], now: datetime) -> None:
    """An editor's keywords outlast a new headline. With none, they are worked out again."""
    row = Article.objects.filter(pk=article.pk)
    if not texts:
        row.update(has_edited_keywords=False, extract_keywords_at=now)
        return
    row.update(has_edited_keywords=True, rank_at=now)
    names = set(article.keywords.filter(is_name=True).values_list("text", flat=True))
    _replace_keywords(article, [FoundKeyword(text, text in names or " " in text) for text in texts])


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


def _replace_keywords(article: Article, found: Sequence[FoundKeyword]) -> None:
    article.keywords.all().delete()
    Keyword.objects.bulk_create(
        Keyword(article=article, position=at, text=keyword.text, is_name=keyword.is_name)
        for at, keyword in enumerate(found, 1)
    )
