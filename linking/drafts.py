"""Ranking what is not published yet. Nothing of a draft is stored."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import prefetch_related_objects

from linking.models import Pair
from linking.overrides.applying import arranged, blocked_among, why_nothing_shown
from linking.pairs import as_pairs, with_examples
from linking.rankers import Ranker
from linking.ranking import rank
from linking.silence import why_nothing
from linking.subjects import draft_subject

MOST_SUGGESTED = 10


@dataclass(frozen=True)
class Suggestions:
    pairs: list[Pair]
    ranker: str
    as_of: datetime
    why_nothing: str


def suggest(headline: str, summary: str, now: datetime, ranker: Ranker) -> Suggestions:
    ranked = rank(draft_subject(headline, summary, now), now, ranker)
    blocked = blocked_among(tag.hashtag_id for tag in ranked.tags)
    pairs = arranged(as_pairs(ranked.tags, None), blocked)[:MOST_SUGGESTED]
    prefetch_related_objects(pairs, "hashtag")
    silence = why_nothing_shown(pairs, why_nothing(ranked, now, now))
    return Suggestions(with_examples(pairs), ranker.name, now, silence)
