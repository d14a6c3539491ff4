"""Laying editors' decisions over the ranker's order.

The outcome is written on the pairs, so the desk, the API, stories and alerts all read the same.
"""

from collections.abc import Collection, Iterable, Mapping
from datetime import datetime

from django.db import connection

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Hashtag
from linking.gathering.tags import look_up_tags
from linking.models import Pair, Ranking, Silence
from linking.overrides.models import BlockedTag, Override, Verdict
from linking.ranking import EXAMPLES, MOST_RECOMMENDED
from linking.stories.profiles import make_due
from linking.subjects import window_of
from linking.voices import independent

OUTCOME = ["position", "recommended", "verdict"]
READ = [*OUTCOME, "article", "hashtag", "rankers_position", "is_sure"]
ORDER = [Verdict.PINNED, "", Verdict.REJECTED, Verdict.BLOCKED]

# Blocking a common tag changes thousands of pairs, and `bulk_update` takes a millisecond for each.
SAVE_OUTCOMES = """
    UPDATE linking_pair AS pair
    SET position = new.position, recommended = new.recommended, verdict = new.verdict
    FROM unnest(%s::bigint[], %s::int[], %s::bool[], %s::text[])
        AS new (id, position, recommended, verdict)
    WHERE pair.id = new.id
"""


def lock_pairs() -> None:
    """Whoever changes pairs or decisions takes this first, so neither can slip past the other."""
    lock_for_transaction("pairs")


def blocked_among(hashtag_ids: Iterable[int]) -> dict[int, str]:
    blocked = BlockedTag.objects.filter(hashtag__in=set(hashtag_ids))
    return dict.fromkeys(blocked.values_list("hashtag", flat=True), Verdict.BLOCKED)


def arranged(pairs: Iterable[Pair], verdicts: Mapping[int, str]) -> list[Pair]:
    """One article's pairs, as they are shown. A tag that is ruled out gives up its place."""

    def place(pair: Pair) -> tuple[int, float, int]:
        verdict = verdicts.get(pair.hashtag_id, "")
        return ORDER.index(verdict), pair.rankers_position or float("inf"), pair.hashtag_id

    in_order = sorted(pairs, key=place)
    for position, pair in enumerate(in_order, 1):
        pair.position, pair.verdict = position, verdicts.get(pair.hashtag_id, "")
        fills_a_place = pair.is_sure and not pair.verdict and position <= MOST_RECOMMENDED
        pair.recommended = pair.verdict == Verdict.PINNED or fills_a_place
    return in_order


def why_nothing_shown(pairs: Iterable[Pair], silence: str) -> str:
    return "" if any(pair.recommended for pair in pairs) else silence or Silence.OVERRULED


def apply_overrides(article_ids: Collection[int], now: datetime) -> None:
    """Bring these articles' pairs into line with what editors have decided. Needs `lock_pairs`."""
    pairs: dict[int, list[Pair]] = {id: [] for id in article_ids}
    for pair in Pair.objects.filter(article__in=article_ids).only(*READ):
        pairs[pair.article_id].append(pair)
    make_due(lay_over(pairs, now), now)


def lay_over(pairs: Mapping[int, list[Pair]], now: datetime) -> list[int]:
    """The same for saved pairs in hand, which it changes. Returns the retagged articles."""
    verdicts: dict[int, dict[int, str]] = {id: {} for id in pairs}
    for override in Override.objects.filter(article__in=pairs):
        article, hashtag = override.article_id, override.hashtag_id
        verdicts[article][hashtag] = override.verdict
        if all(pair.hashtag_id != hashtag for pair in pairs[article]):
            pairs[article].append(_add_pair(override.article, override.hashtag, now))
    blocked = blocked_among(pair.hashtag_id for own in pairs.values() for pair in own)
    changed, retagged = [], []
    for article, own in pairs.items():
        shown_before = _shown(own)
        for pair in [*own]:
            if pair.rankers_position is None and pair.hashtag_id not in verdicts[article]:
                own.remove(pair)
                pair.delete()
        before = {pair.pk: _outcome(pair) for pair in own}
        shown = arranged(own, verdicts[article] | blocked)
        changed += [pair for pair in shown if _outcome(pair) != before[pair.pk]]
        retagged += [article] if _shown(own) != shown_before else []
    _save_outcomes(changed)
    _explain(pairs)
    return retagged


def _outcome(pair: Pair) -> list[object]:
    return [getattr(pair, name) for name in OUTCOME]


def _shown(pairs: Iterable[Pair]) -> set[tuple[int, str]]:
    return {(pair.hashtag_id, pair.verdict) for pair in pairs if pair.recommended}


def _save_outcomes(pairs: Collection[Pair]) -> None:
    if pairs:
        columns = [[getattr(pair, name) for pair in pairs] for name in ("pk", *OUTCOME)]
        with connection.cursor() as cursor:
            cursor.execute(SAVE_OUTCOMES, columns)


def _explain(pairs: Mapping[int, list[Pair]]) -> None:
    for id, silence, said in Ranking.objects.filter(pk__in=pairs).values_list(
        "pk", "silence", "why_nothing"
    ):
        if (why := why_nothing_shown(pairs[id], silence)) != said:
            Ranking.objects.filter(pk=id).update(why_nothing=why)


def _add_pair(article: Article, hashtag: Hashtag, now: datetime) -> Pair:
    """For a tag that the ranker did not list. It has no score, but its use can be counted."""
    pair = Pair(article=article, hashtag=hashtag, score=0, specific=True, posts=0, features={})
    pair.position, pair.recommended = 0, False
    for use in look_up_tags([hashtag.name], [], window_of(article.current_from, now)):
        pair.posts, pair.people, pair.networks = use.posts, use.people, list(use.networks)
        pair.example_ids = [post.id for post in independent(use.sample, EXAMPLES)]
    pair.save()
    return pair
