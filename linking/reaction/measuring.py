"""The step that measures the latest half hour, and notes the surges in it."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db import transaction

from ingestion.collecting.coverage import WHOLE
from ingestion.models import Article
from linking.models import Ranking
from linking.reaction.counting import Tally, count_people
from linking.reaction.models import Reaction, Reading, Surge
from linking.reaction.surging import (
    SPAN,
    Baseline,
    is_above_its_past,
    is_climbing,
    is_unusual,
    trend,
)
from linking.reaction.usual import baselines

OWN_PAST = timedelta(hours=6)
# The latest reading overlaps the moving half hour, so it is compared only once it is this old.
COMPARED_AFTER = timedelta(minutes=10)
LEAST_COVERAGE = 0.1
LEAST_LISTENED = 0.3  # of an article's first half hour, for that to show its subject's level
POSTS_KEPT = 60


class Past(NamedTuple):
    end: datetime
    age: int
    bustle: float
    sharing: int
    discussing: int
    listened: float
    is_sampled: bool


def measure_now(now: datetime) -> list[Surge]:
    """Replace each article's reaction. Only this half hour can surge, so old posts never do."""
    everybody, coverage, tallies = count_people(now)
    if not (everybody or coverage.share):  # nothing was heard, which is not to say nothing happened
        tallies = []
    sharing, discussing = baselines()
    pasts = _pasts(now)
    by_outlet: dict[int, list[Tally]] = defaultdict(list)
    for tally in tallies:
        if now < tally.article.settles_at:
            by_outlet[tally.article.outlet_id].append(tally)

    reactions, surges = [], []
    for tally in tallies:
        article, past = tally.article, pasts[tally.article.pk]
        shared, discussed = len(tally.sharers), tally.discussion.people
        peers = (
            _on_other_stories(by_outlet[article.outlet_id], tally) if shared or discussed else []
        )
        place = (article.outlet_id, tally.age, tally.bustle)
        usually_shared = sharing.usual(*place, [len(peer.sharers) for peer in peers])
        usually_discussed = discussing.usual(*place, [peer.discussion.people for peer in peers])
        reactions.append(
            Reaction(
                **tally.counts(),
                sharing_multiple=shared / usually_shared,
                discussing_multiple=discussed / usually_discussed,
                trend=trend(shared + discussed, past[-1].sharing + past[-1].discussing)
                if past and coverage.share >= WHOLE
                else "",
            )
        )
        if is_unusual(shared, usually_shared):
            surges.append(_surge(tally, Surge.Kind.SHARING, shared, usually_shared))
        if is_unusual(discussed, usually_discussed) and _is_rising(tally, past, discussing):
            surges.append(_surge(tally, Surge.Kind.DISCUSSION, discussed, usually_discussed))

    with transaction.atomic():
        Reaction.objects.all().delete()
        Reaction.objects.bulk_create(reactions)
        Surge.objects.bulk_create(surges)
        _revive([surge.article for surge in surges if now >= surge.article.settles_at], now)
    return surges


def _pasts(now: datetime) -> dict[int, list[Past]]:
    """Each article's recent readings, earliest first."""
    readings = Reading.objects.filter(
        end__range=(now - OWN_PAST, now - COMPARED_AFTER), coverage__gte=LEAST_COVERAGE
    )
    pasts = defaultdict(list)
    for article, *past in readings.values_list("article", *Past._fields):
        pasts[article].append(Past(*past))
    return pasts


def _on_other_stories(tallies: Sequence[Tally], own: Tally) -> list[Tally]:
    return [one for one in tallies if one is not own and (one.story != own.story or not own.story)]


def _is_rising(tally: Tally, past: Sequence[Past], baseline: Baseline) -> bool:
    if tally.outruns_budget:  # so a rise cannot show in its counts
        return True
    outlet, talk = tally.article.outlet_id, tally.discussion
    heard = [one for one in past if one.listened >= LEAST_LISTENED and not one.is_sampled]
    # One that overlaps this half hour has the start of the very rise that is looked for.
    heard = [one for one in heard if one.end <= tally.end - SPAN] or heard
    if_unchanged = [
        one.discussing
        / one.listened
        * tally.bustle
        / one.bustle
        * baseline.fading(outlet, one.age, tally.age, tally.bustle)
        for one in heard
    ]
    half_hours = sum(one.listened for one in heard)
    since = max(tally.listened_from, tally.coverage.steady_since)
    times = [post.created_at for post in talk.found]
    return is_above_its_past(talk.people, if_unchanged, half_hours) or is_climbing(
        times, since, tally.end
    )


def _surge(tally: Tally, kind: Surge.Kind, people: int, usual: float) -> Surge:
    is_talk = kind == Surge.Kind.DISCUSSION
    posts = tally.discussion.found if is_talk else tally.sharers
    return Surge(
        article=tally.article,
        kind=kind,
        at=tally.end,
        people=people,
        multiple=people / usual,
        is_estimate=is_talk and tally.discussion.is_estimate,
        is_partial=tally.is_partial,
        post_ids=[post.id for post in posts[:POSTS_KEPT]],
    )


def _revive(articles: list[Article], now: datetime) -> None:
    """An old article that is suddenly shared is listened for and ranked again."""
    if ids := [article.pk for article in articles]:
        Article.objects.filter(pk__in=ids).update(revived_at=now, rank_at=now)
        Ranking.objects.filter(pk__in=ids).update(whole_until=None)
