"""The step that keeps any one phrase from spending a paid source's whole budget."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from ingestion.base.meaning_model import ON_TOPIC, meaning_model
from ingestion.models import Article, Post, Source, StreamPhrase, Throttle
from ingestion.text.hashtags import as_prose
from ingestion.text.phrases import PhraseMatcher

HOUR = timedelta(hours=1)
MOST_POSTS_READ = 5_000
# A phrase is costly if, in an hour, it brings this many posts and this share of the hour's budget.
FEWEST_COSTLY = 20
COSTLY_SHARE = 0.25
POSTS_JUDGED = 20
LEAST_ON_TOPIC = 0.25  # of those posts
SAMPLED_FOR = timedelta(hours=2)  # and then tried whole again, unless it is still costly
DROPPED_FOR = timedelta(hours=12)
SHORTEST_SPAN = timedelta(seconds=10)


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
    sampled = throttles_between(start, end).filter(percent__gt=0)
    return set(sampled.values_list("phrase", flat=True))


def review_phrases(now: datetime) -> int:
    """Drop the costly phrases that are off topic, and sample the others. Returns how many."""
    paid = Source.objects.paid().filter(is_active=True)
    if not (daily := paid.aggregate(posts=Sum("daily_post_limit"))["posts"]):
        return 0
    fair_share = daily / 24 * COSTLY_SHARE
    throttles = {throttle.phrase: throttle for throttle in throttles_between(now, now)}
    changed = 0
    for phrase, posts in _heard_lately(paid, now).items():
        throttle = throttles.get(phrase)
        posts = [post for post in posts if not throttle or post.created_at > throttle.start]
        if len(posts) < max(FEWEST_COSTLY, min(fair_share, MOST_POSTS_READ * COSTLY_SHARE)):
            continue
        if throttle and not throttle.percent:
            continue
        # From the first post to the last, because the budget may have cut the stream since.
        span = max(posts[0].created_at - posts[-1].created_at, SHORTEST_SPAN)
        rate = len(posts) * (HOUR / span) * 100 / (throttle.percent if throttle else 100)
        percent = (
            min(max(int(100 * fair_share / rate), 1), 99) if _is_on_topic(phrase, posts, now) else 0
        )
        if throttle:
            Throttle.objects.filter(pk=throttle.pk).update(end=now)
        end = now + (SAMPLED_FOR if percent else DROPPED_FOR)
        Throttle.objects.create(
            phrase=phrase, percent=percent, posts_per_hour=rate, start=now, end=end
        )
        changed += 1
    return changed


def _heard_lately(paid: QuerySet[Source], now: datetime) -> dict[str, list[Heard]]:
    """Each phrase's posts, newest first. A packed rule does not say which phrase matched."""
    matcher = PhraseMatcher(StreamPhrase.objects.values_list("text", flat=True))
    posts = Post.objects.filter(
        network__in=paid.values("network"), created_at__range=(now - HOUR, now)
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
        embed(f"{article.headline}. {article.sub_headline}")
        for article in current.distinct().prefetch_related("keywords")
        if phrase in article.phrases()
    ]
    spread = posts[:: max(len(posts) // POSTS_JUDGED, 1)][:POSTS_JUDGED]
    meanings = (embed(as_prose(post.text)) for post in spread)
    on_topic = sum(any(post @ article >= ON_TOPIC for article in articles) for post in meanings)
    return on_topic >= LEAST_ON_TOPIC * len(spread)
