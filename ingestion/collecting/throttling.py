"""The step that keeps any one phrase from spending a paid source's whole budget."""

import math
import statistics
from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet, Sum

from ingestion.base.meaning_model import ON_TOPIC, meaning_model
from ingestion.models import Article, Post, Source, StreamPhrase, Throttle
from ingestion.text.hashtags import as_prose
from ingestion.text.phrases import PhraseMatcher

HOUR = timedelta(hours=1)
MOST_POSTS_READ = 5_000
# A phrase is costly if it brings this many posts, and this share of the budget for the period.
FEWEST_COSTLY = 20
COSTLY_SHARE = 0.25
POSTS_JUDGED = 20
LEAST_ON_TOPIC = 0.25  # of those posts
SAMPLED_FOR = timedelta(hours=2)  # and then tried whole again, unless it is still costly
DROPPED_FOR = timedelta(hours=12)
SHORTEST_WAIT = timedelta(milliseconds=4)  # between posts, at X's top rate
LONGEST_PERIOD = timedelta(hours=12)


class Heard(NamedTuple):
    text: str
    created_at: datetime


def wanted_phrases(now: datetime, phrases: Iterable[str] | None = None) -> dict[str, int]:
    """The stream's phrases, or these, each with the percentage of its posts to take."""
    percents = dict(throttles_between(now, now).values_list("phrase", "percent"))
    phrases = StreamPhrase.objects.values_list("text", flat=True) if phrases is None else phrases
    return {phrase: percent for phrase in phrases if (percent := percents.get(phrase, 100))}


def throttles_between(start: datetime, end: datetime) -> QuerySet[Throttle]:
    return Throttle.objects.filter(start__lte=end, end__gt=start).order_by("start")


def sampled_phrases(start: datetime, end: datetime) -> set[str]:
    """Counts of these phrases' posts in that period are only the least that there were."""
    sampled = throttles_between(start, end).filter(is_on_topic=True)
    return set(sampled.values_list("phrase", flat=True))


def review_phrases(now: datetime) -> int:
    """Drop the costly phrases that are off topic, and sample the others. Returns how many."""
    paid = Source.objects.paid().filter(is_active=True)
    if not (daily := paid.aggregate(posts=Sum("daily_post_limit"))["posts"]):
        return 0
    fair_rate = daily / 24 * COSTLY_SHARE
    # An hour, or on a small budget as long as it takes to hear enough.
    period = min(HOUR * max(FEWEST_COSTLY / fair_rate, 1), LONGEST_PERIOD)
    costly = max(FEWEST_COSTLY, min(fair_rate, MOST_POSTS_READ * COSTLY_SHARE))
    throttles = {throttle.phrase: throttle for throttle in throttles_between(now, now)}
    changed = 0
    for phrase, posts in _heard_lately(paid, period, now).items():
        last = throttles.get(phrase)
        posts = [post for post in posts if not last or post.created_at > last.start]
        if len(posts) >= costly and (last is None or last.percent):
            rate = _posts_per_hour(posts) * 100 / (last.percent if last else 100)
            _throttle(phrase, rate, fair_rate, _is_on_topic(phrase, posts, now), now)
            changed += 1
    return changed


def _posts_per_hour(posts: list[Heard]) -> float:
    """From the usual wait between two, since the budget may have closed the stream in between."""
    waits = ((later.created_at - earlier.created_at) / HOUR for later, earlier in pairwise(posts))
    # Where posts come at random, the median wait is ln 2 of the mean.
    return math.log(2) / max(statistics.median(waits), SHORTEST_WAIT / HOUR)


@transaction.atomic
def _throttle(phrase: str, rate: float, fair_rate: float, is_on_topic: bool, now: datetime) -> None:
    was_least = throttles_between(now, now).filter(phrase=phrase, percent=1).exists()
    throttles_between(now, now).filter(phrase=phrase).update(end=now)
    spells = [(min(max(int(100 * fair_rate / rate), 1), 99), SAMPLED_FOR)]
    if not is_on_topic:
        spells = [(0, DROPPED_FOR)]
    elif was_least:  # X samples no finer, so it has to rest in between
        spells = [(0, SAMPLED_FOR), (1, SAMPLED_FOR)]
    for percent, length in spells:
        Throttle.objects.create(
            phrase=phrase,
            percent=percent,
            is_on_topic=is_on_topic,
            posts_per_hour=rate,
            start=now,
            end=now + length,
        )
        now += length


def _heard_lately(
    paid: QuerySet[Source], period: timedelta, now: datetime
) -> dict[str, list[Heard]]:
    """Each phrase's posts, newest first. A packed rule does not say which phrase matched."""
    matcher = PhraseMatcher(StreamPhrase.objects.values_list("text", flat=True))
    posts = Post.objects.filter(
        network__in=paid.values("network"), created_at__range=(now - period, now)
    ).order_by("-created_at")
    heard = defaultdict(list)
    for text, at, terms in posts.values_list("text", "created_at", "terms")[:MOST_POSTS_READ]:
        for phrase in matcher.matches(terms):
            heard[phrase].append(Heard(text, at))
    return heard


def _is_on_topic(phrase: str, posts: list[Heard], now: datetime) -> bool:
    """Whether enough of its posts mean much the same as an article that has the phrase."""
    embed = meaning_model().embed
    current = Article.objects.current(now).filter(keywords__text__contains=phrase.split()[0])
    articles = [
        embed(article.gist)
        for article in current.distinct().prefetch_related("keywords")
        if phrase in article.phrases()
    ]
    spread = posts[:: max(len(posts) // POSTS_JUDGED, 1)][:POSTS_JUDGED]
    meanings = (embed(as_prose(post.text)) for post in spread)
    on_topic = sum(any(post @ article >= ON_TOPIC for article in articles) for post in meanings)
    return on_topic >= LEAST_ON_TOPIC * len(spread)
