"""Articles and drafts, in the one form that ranking reads."""

from datetime import datetime

from ingestion.articles.keywords import language_and_keywords
from ingestion.models import Article
from ingestion.text.keywords import FoundKeyword
from ingestion.timing import CURRENT_FOR, LOOK_BACK
from linking.evidence import Subject, Window


def subject_of(article: Article) -> Subject:
    keywords = [FoundKeyword(keyword.text, keyword.is_name) for keyword in article.keywords.all()]
    return _subject(article, keywords)


def draft_subject(headline: str, summary: str, now: datetime) -> Subject:
    """As if it were published at this moment."""
    draft = Article(headline=headline, summary=summary, published_at=now)
    draft.language, keywords = language_and_keywords(draft)
    return _subject(draft, keywords)


def window_of(published_at: datetime, as_of: datetime) -> Window:
    return published_at - LOOK_BACK, min(as_of, published_at + CURRENT_FOR)


def _subject(article: Article, keywords: list[FoundKeyword]) -> Subject:
    return Subject(
        article.headline,
        article.gist,
        article.body,
        keywords,
        article.current_from,
        article.is_foreign,
    )
