"""The step that ranks articles when they are due, and keeps the result as pairs."""

from dataclasses import asdict
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, Q, QuerySet, When

from ingestion.base.leases import Lease, claim
from ingestion.base.meaning_model import meaning_model
from ingestion.base.sweeps import finish
from ingestion.models import Article
from ingestion.timing import CURRENT_FOR, POST_RETENTION
from linking.gathering.posts import matching_posts
from linking.lookout import newest_post_id
from linking.meanings import meaning_of
from linking.models import Pair, Ranking
from linking.overrides.applying import lay_over, lock_pairs
from linking.pairs import as_pairs, cite_examples
from linking.rankers import Ranker
from linking.ranking import Ranked, rank
from linking.silence import why_nothing
from linking.stories.profiles import make_due
from linking.subjects import subject_of, window_of

FIRST_REFRESH = timedelta(minutes=30)
PAIRS_KEPT_WHEN_SETTLED = 10


class UnreadableError(Exception):
    """The meaning model refuses the article's text, so no tag could be found for it."""


def rank_due_articles(now: datetime, ranker: Ranker, *, until_age: timedelta = CURRENT_FOR) -> int:
    """Rank a current article that has no tags yet, or else the newest. Returns 1 if one was due."""
    is_new = Q(ranking=None, published_at__gt=now - CURRENT_FOR)
    in_turn = _with_keywords().order_by(
        Case(When(is_new, then=0), default=1), "-published_at", "-id"
    )
    # One at a time, so that a new article waits for one ranking at most.
    leases = claim(in_turn, "rank_at", now, 1, needs=meaning_model)
    for lease in leases:
        with lease.logging_failure() as article:
            _rank_and_store(lease, min(now, article.current_from + until_age), now, ranker)
    return len(leases)


def rank_all_due_articles(
    now: datetime, ranker: Ranker, *, until_age: timedelta = CURRENT_FOR
) -> None:
    due = _with_keywords().filter(rank_at__lte=now).count()
    finish(lambda at: rank_due_articles(at, ranker, until_age=until_age), now, "Ranking", due)


def score_the_day(now: datetime) -> int:
    """The paper's daily scoring, of what was current in the last day. Returns how many are due."""
    recent = Article.objects.filter(published_at__gte=now - timedelta(days=1) - CURRENT_FOR)
    articles = recent.select_related("ranking").prefetch_related("keywords").defer("body")
    due = [article.pk for article in articles if not _is_final(article)]
    return Article.objects.filter(pk__in=due).update(rank_at=now)


def next_refresh(article: Article, now: datetime) -> datetime | None:
    """When to rank again if no new post calls for it sooner: whenever its age has doubled."""
    if now >= article.settles_at:
        return None
    return min(now + max(now - article.current_from, FIRST_REFRESH), article.settles_at)


def _is_final(article: Article) -> bool:
    """Settled, with no late post. Another ranking would only have less to read: X's text goes."""
    if not (hasattr(article, "ranking") and article.ranking.is_settled):
        return False
    window = window_of(article.current_from, article.settles_at)
    bag = matching_posts(article.phrases(), window, tagged=True)
    return not bag.filter(id__gt=article.ranking.last_post_id).exists()


def _with_keywords() -> QuerySet[Article]:
    return Article.objects.filter(extract_keywords_at=None)


def _rank_and_store(lease: Lease[Article], as_of: datetime, now: datetime, ranker: Ranker) -> None:
    article = lease.row
    last_post_id = newest_post_id()  # first, so that the lookout sees what arrives meanwhile
    subject = subject_of(article)
    if not meaning_of(subject.text).any():
        raise UnreadableError
    ranked = rank(subject, as_of, ranker)
    evidence = ranked.evidence
    first_stored_at = min((post.stored_at for post in evidence.matches), default=None)
    ranking = Ranking(
        article_id=article.pk,
        ranker=ranker.name,
        features_version=ranker.method.features_version,
        as_of=as_of,
        ranked_at=now,
        matches=len(evidence.matches),
        whole_until=first_stored_at + POST_RETENTION if first_stored_at else None,
        silence=why_nothing(ranked, as_of, now),
        watch=asdict(evidence.watch) if now < article.settles_at else None,
        last_post_id=last_post_id,
    )
    with transaction.atomic():
        lock_pairs()
        # Kept even if it has come due again meanwhile, or a busy article might never be updated.
        lease.finish(next_refresh(article, now))
        locked = Article.objects.select_for_update(no_key=True).filter(pk=article.pk)
        if locked.exists() and _improves_on(Ranking.objects.filter(pk=article.pk).first(), ranking):
            ranking.save()
            _replace_pairs(article, ranked, as_of, now)


def _improves_on(last: Ranking | None, new: Ranking) -> bool:
    """Not if another worker has made a later one, or it is from what has not yet expired."""
    if last is None:
        return True
    is_decayed = last.whole_until is not None and new.ranked_at > last.whole_until
    return new.ranked_at >= last.ranked_at and not (is_decayed and new.matches < last.matches)


def _replace_pairs(article: Article, ranked: Ranked, as_of: datetime, now: datetime) -> None:
    pairs = as_pairs(ranked.tags, article)
    if as_of >= article.settles_at:
        ruled_on = set(article.overrides.values_list("hashtag", flat=True))
        best, rest = pairs[:PAIRS_KEPT_WHEN_SETTLED], pairs[PAIRS_KEPT_WHEN_SETTLED:]
        pairs = [*best, *(pair for pair in rest if pair.hashtag_id in ruled_on)]
    Pair.objects.filter(article=article).delete()
    Pair.objects.bulk_create(pairs)
    lay_over({article.pk: pairs}, as_of)
    make_due([article.pk], now)
    cite_examples(article, pairs, now)
