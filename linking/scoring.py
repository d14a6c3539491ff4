"""The step that ranks articles when they are due, and keeps the result as pairs."""

from datetime import datetime, timedelta

from django.db.models import QuerySet

from ingestion.base.leases import claim
from ingestion.base.sweeps import finish
from ingestion.models import Article
from ingestion.timing import CURRENT_FOR, POST_RETENTION
from linking.models import Pair, Ranking
from linking.rankers import Ranker
from linking.ranking import Ranked, rank

BATCH = 5
SHORTEST_GAP = timedelta(seconds=10)
LONGEST_GAP = timedelta(minutes=30)
PAIRS_KEPT_WHEN_SETTLED = 10


def rank_due_articles(now: datetime, ranker: Ranker) -> int:
    """Rank one batch, newest first. Returns how many were taken."""
    leases = claim(_with_keywords().select_related("ranking"), "rank_at", now, BATCH)
    for lease in leases:
        with lease.isolated() as article:
            as_of = min(now, article.settles_at)
            ranked = rank(article, as_of, ranker)
            if lease.finish(next_ranking(article, now)) and not _is_decayed(article, ranked, now):
                _store(article, ranked, ranker, as_of, now)
    return len(leases)


def rank_all_due_articles(now: datetime, ranker: Ranker) -> None:
    due = _with_keywords().filter(rank_at__lte=now).count()
    finish(lambda moment: rank_due_articles(moment, ranker), now, "Ranking", due)


def score_the_day(now: datetime) -> int:
    """The paper's daily scoring: everything that was current in the last day comes due."""
    recent = Article.objects.filter(published_at__gte=now - timedelta(days=1) - CURRENT_FOR)
    return recent.update(rank_at=now)


def next_ranking(article: Article, now: datetime) -> datetime | None:
    """Often while the article is new to us, then less often, and a last time when it settles."""
    if now >= article.settles_at:
        return None
    gap = min(max((now - article.first_seen_at) / 2, SHORTEST_GAP), LONGEST_GAP)
    return min(now + gap, article.settles_at)


def _with_keywords() -> QuerySet[Article]:
    return Article.objects.filter(extract_keywords_at=None)


def _is_decayed(article: Article, ranked: Ranked, now: datetime) -> bool:
    """Whether this would replace an old ranking with one made from what has not yet expired."""
    last: Ranking | None = getattr(article, "ranking", None)
    if last is None or last.whole_until is None or now <= last.whole_until:
        return False
    return ranked.evidence.bag_size < last.bag_size


def _store(
    article: Article, ranked: Ranked, ranker: Ranker, as_of: datetime, now: datetime
) -> None:
    first_stored_at = ranked.evidence.first_stored_at
    ranking = Ranking(
        article=article,
        ranker=ranker.name,
        as_of=as_of,
        ranked_at=now,
        bag_size=ranked.evidence.bag_size,
        whole_until=first_stored_at + POST_RETENTION if first_stored_at else None,
    )
    ranking.save()
    kept = ranked.tags[:PAIRS_KEPT_WHEN_SETTLED] if ranking.is_settled else ranked.tags
    Pair.objects.filter(article=article).delete()
    Pair.objects.bulk_create(
        Pair(
            article=article,
            hashtag_id=tag.hashtag_id,
            position=position,
            score=tag.score,
            recommended=tag.recommended,
            posts=tag.posts,
            features=tag.features,
        )
        for position, tag in enumerate(kept, 1)
    )
