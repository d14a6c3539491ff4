"""Articles and drafts, in the one form that ranking reads."""

from datetime import datetime

from ingestion.base.language_model import language_model
from ingestion.models import Article
from ingestion.text.keywords import FoundKeyword, extract_keywords
from ingestion.timing import CURRENT_FOR, LOOK_BACK
from linking.evidence import Subject, Window


def subject_of(article: Article) -> Subject:
    keywords = [FoundKeyword(keyword.text, keyword.is_name) for keyword in article.keywords.all()]
    return _subject(article, keywords)


def draft_subject(headline: str, summary: str, now: datetime) -> Subject:
    """As if it were published at this moment."""
    draft = Article(headline=headline, summary=summary, published_at=now)
    return _subject(draft, extract_keywords(language_model(), headline, draft.sub_headline))


def window_of(published_at: datetime, as_of: datetime) -> Window:
    return published_at - LOOK_BACK, min(as_of, published_at + CURRENT_FOR)


def _subject(article: Article, keywords: list[FoundKeyword]) -> Subject:
    return Subject(
        article.headline, article.sub_headline, article.body, keywords, article.published_at
    )
