"""How much work is due and not yet begun. Each step has an index of only its waiting rows."""

from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Min, QuerySet

from ingestion.models import Article
from ingestion.text.plain import counted
from linking.stories.models import Profile
from newsrooms.health.checks import Check, State, seconds_since, time_since

BEHIND_AFTER = timedelta(minutes=10)
ADVICE = "This is usual after a large import or a stop. New articles go first."


def check_backlog(now: datetime) -> list[Check]:
    with_keywords = Article.objects.filter(extract_keywords_at=None)
    return [
        _check("pages", "Reading pages", Article.objects.all(), "fetch_page_at", now),
        _check("keywords", "Finding keywords", Article.objects.all(), "extract_keywords_at", now),
        _check("ranking", "Ranking tags", with_keywords, "rank_at", now),
        _check("stories", "Grouping into stories", Profile.objects.all(), "group_at", now),
    ]


def _check(key: str, name: str, rows: QuerySet[Any], due_field: str, now: datetime) -> Check:
    due = rows.filter(**{f"{due_field}__lte": now}).aggregate(n=Count("*"), since=Min(due_field))
    count, since = due["n"], due["since"]
    figures = {"waiting": count, **seconds_since("longest_wait_seconds", since or now, now)}
    if not count:
        return Check(key, name, State.QUIET, "Nothing is waiting.", figures=figures)
    summary = f"{counted(count, 'article')} to do. The longest wait is {time_since(since, now)}."
    if now - since > BEHIND_AFTER:
        return Check(key, name, State.WARNING, summary, ADVICE, figures=figures)
    return Check(key, name, State.WELL, summary, figures=figures)
