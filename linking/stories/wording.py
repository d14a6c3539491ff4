"""What an article says of its own, without the titles and stock lines that its outlet repeats."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache

from ingestion.text.keywords import CALENDAR_WORDS
from ingestion.text.terms import words

HEADLINE_BREAK = re.compile(r":\s+|\s+[|–—-]\s+")
SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+")
# The longest in the corpora: "Tech, Media & Telecom Roundup", "This Week in the 2020 Race".
LONGEST_TITLE = 5  # words
# The words in a row that make a stock line: under one title, and in any of an outlet's summaries,
# where fewer can be just a name with its office.
RUN_IN_SERIES = 5
RUN_ANYWHERE = 9
# Two articles on one event may share a sentence. A third makes it a habit.
FEWEST_REPEATS = 2
# A daily column can repeat itself word for word. Sooner than this, it is one article twice.
REISSUED_WITHIN = timedelta(hours=12)

type Words = tuple[str, ...]


@dataclass(frozen=True)
class Wording:
    headline: str
    summary: str
    published_at: datetime


def own_text(article: Wording, same_outlet: Iterable[Wording]) -> str:
    """The headline and summary, less what recurs. Empty if the article is all title."""
    others = [other for other in same_outlet if not _is_reissue(article, other)]
    series = [other for other in others if _titles(article.headline) & _titles(other.headline)]
    recurring = {title for other in series for title in _titles(other.headline)}
    headline = ": ".join(p for p in _parts(article.headline) if _undated(p) not in recurring)
    sentences = SENTENCE_BREAK.split(article.summary)
    summary = " ".join(s for s in sentences if _undated(s) and not _is_stock(s, series, others))
    if article.summary and not summary and len(_undated(headline)) <= LONGEST_TITLE:
        return ""  # a column, under a title that we have yet to see twice
    return ". ".join(filter(None, (headline, summary)))


def _is_stock(sentence: str, series: Iterable[Wording], others: Iterable[Wording]) -> bool:
    length = min(len(_undated(sentence)), RUN_IN_SERIES)
    if any(_runs(sentence, length) & _runs(other.summary, length) for other in series):
        return True
    runs = _runs(sentence, RUN_ANYWHERE)
    repeats = {other.headline for other in others if runs & _runs(other.summary, RUN_ANYWHERE)}
    return len(repeats) >= FEWEST_REPEATS


def _is_reissue(article: Wording, other: Wording) -> bool:
    if article.headline != other.headline:
        return False
    is_only_titles = all(len(_undated(p)) <= LONGEST_TITLE for p in _parts(article.headline))
    is_soon = abs(article.published_at - other.published_at) < REISSUED_WITHIN
    return not is_only_titles or (is_soon and article.summary == other.summary)


def _parts(headline: str) -> list[str]:
    return HEADLINE_BREAK.split(headline)


@lru_cache(maxsize=10_000)
def _titles(headline: str) -> frozenset[Words]:
    """The parts of a headline that are short enough to be the name of a column."""
    return frozenset(p for p in map(_undated, _parts(headline)) if 0 < len(p) <= LONGEST_TITLE)


@lru_cache(maxsize=2_000)
def _runs(text: str, length: int) -> frozenset[Words]:
    said = _undated(text)
    return frozenset(said[at : at + length] for at in range(len(said) - length + 1))


def _undated(text: str) -> Words:
    """So that "Your Monday Briefing" and "Your Tuesday Briefing" are one title."""
    return tuple(w for w in words(text) if w not in CALENDAR_WORDS and not w[0].isdigit())
