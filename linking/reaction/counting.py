"""Counting every article's people in half an hour of posts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import lru_cache
from typing import Any

from django.db.models import F, Q

from ingestion.collecting.coverage import Coverage, coverage_of
from ingestion.collecting.throttling import throttles_between
from ingestion.models import Article, ArticleAlias, Keyword, Post, ShortLink, Throttle
from ingestion.text.phrases import make_phrases
from linking.gathering.vectors import vectors_by_id
from linking.meanings import meaning_of
from linking.reaction.bustle import bustle_bounds
from linking.reaction.surging import SPAN, age_band
from linking.reaction.topics import Discussion, Heard, Topic, discussions
from linking.stories.models import story_key

# Added to the people posting on other things, so that a nearly empty stream does not jitter.
LEAST_BUSTLE = 20
TIME_TO_LISTEN = timedelta(minutes=1)  # from an article's arrival to its phrases' being followed
POSTS_NOTED = 10  # of each kind


@dataclass(frozen=True)
class Tally:
    article: Article
    story: int | None
    sharers: Sequence[Heard]  # a post for each person, originals first
    discussion: Discussion
    reposts: int
    bustle: float
    is_sampled: bool  # for some of the time
    outruns_budget: bool  # it is still being sampled
    listened_from: datetime  # before this, its phrases were not being matched in full
    coverage: Coverage
    end: datetime

    @property
    def age(self) -> int:
        return age_band(self.end - self.article.published_at)

    @property
    def is_partial(self) -> bool:
        return self.coverage.is_partial or self.is_sampled

    def counts(self) -> dict[str, Any]:
        noted = [*self.sharers[:POSTS_NOTED], *self.discussion.found[:POSTS_NOTED]]
        return {
            "article_id": self.article.pk,
            "end": self.end,
            "sharing": len(self.sharers),
            "discussing": self.discussion.people,
            "reposts": self.reposts,
            "is_estimate": self.discussion.is_estimate,
            "is_partial": self.is_partial,
            "post_ids": list(dict.fromkeys(post.id for post in noted)),
        }


def count_people(end: datetime) -> tuple[int, Coverage, list[Tally]]:
    """Everybody who posted, how well they were heard, and a tally for each live article."""
    start = end - SPAN
    in_span = Post.objects.filter(created_at__gt=start, created_at__lte=end, weight__gt=0)
    posts = [Heard(*row) for row in in_span.values_list(*Heard._fields)]
    everybody = len({post.person for post in posts})
    linking = _by_article_linked(posts)
    with_keywords = Article.objects.current(end).filter(extract_keywords_at=None)
    current = list(with_keywords.values_list("pk", flat=True))
    keywords = _keywords(current)
    articles = list(
        Article.objects.filter(pk__in=[*current, *linking])
        .filter(published_at__lte=end)
        .annotate(story=F("membership__story"))
        .defer("body")
    )
    topics = {
        article.pk: _topic(article.headline, article.gist, keywords[article.pk])
        for article in articles
        if article.pk in keywords
    }
    talk = defaultdict(Discussion, discussions(posts, topics, vectors_by_id))
    reposts = _reposts(posts, topics, linking)

    involved: dict[int, set[int]] = defaultdict(set)
    for article in articles:
        people = involved[story_key(article.pk, article.story)]
        people.update(talk[article.pk].matching, (post.person for post in linking[article.pk]))
    coverage, throttles = coverage_of(start, end), list(throttles_between(start, end))
    least, most = (bound * coverage.share for bound in bustle_bounds(end))

    def tally(article: Any) -> Tally:
        phrases = set(make_phrases(keywords.get(article.pk, ()))) if throttles else set()
        own = [throttle for throttle in throttles if throttle.phrase in phrases]
        on_other_things = everybody - len(involved[story_key(article.pk, article.story)])
        return Tally(
            article=article,
            story=article.story,
            sharers=_one_each(linking[article.pk]),
            discussion=talk[article.pk],
            reposts=reposts[article.pk],
            bustle=min(max(on_other_things, least), most) + LEAST_BUSTLE * coverage.share,
            is_sampled=any(throttle.is_on_topic for throttle in own),
            outruns_budget=any(throttle.is_on_topic and throttle.end > end for throttle in own),
            listened_from=_listened_from(article, own, end) if coverage.is_live else start,
            coverage=coverage,
            end=end,
        )

    return everybody, coverage, list(map(tally, articles))


@lru_cache(maxsize=5_000)
def _topic(headline: str, gist: str, keywords: tuple[str, ...]) -> Topic:
    return Topic.of(headline, gist, keywords, meaning_of(gist))


def _listened_from(article: Article, throttles: Sequence[Throttle], end: datetime) -> datetime:
    """A throttle that came or went changed how much is heard, as its arrival did."""
    changes = [at for one in throttles for at in (one.start, one.end) if at <= end]
    return max(article.first_seen_at, article.current_from, *changes) + TIME_TO_LISTEN


def _keywords(articles: Sequence[int]) -> dict[int, tuple[str, ...]]:
    keywords: dict[int, tuple[str, ...]] = {}
    for article, text in Keyword.objects.filter(article__in=articles).values_list(
        "article", "text"
    ):
        keywords[article] = (*keywords.get(article, ()), text)
    return keywords


def _by_article_linked(posts: Sequence[Heard]) -> dict[int, list[Heard]]:
    linking: dict[int, list[Heard]] = defaultdict(list)
    if not (keys := {key for post in posts for key in post.link_keys}):
        return linking
    targets = dict(ShortLink.objects.filter(key__in=keys).values_list("key", "targets"))
    known = ArticleAlias.objects.filter(~Q(article=None), key__in=keys.union(*targets.values()))
    article_at = dict(known.values_list("key", "article"))
    for post in posts:
        leads_to = (key for first in post.link_keys for key in (first, *targets.get(first, ())))
        for article in {article_at[key] for key in leads_to if key in article_at}:
            linking[article].append(post)
    return linking


def _reposts(
    posts: Sequence[Heard], topics: Mapping[int, Topic], linking: Mapping[int, list[Heard]]
) -> Counter[int]:
    """Of posts that link to each article or are on its subject, the most reposted judged first."""
    counts = Counter(post.repost_of for post in posts if post.repost_of)
    copy_of = {post.repost_of: post for post in posts}
    originals = [original for original, _ in counts.most_common()]
    copies = (copy_of[one]._replace(person=at, repost_of="") for at, one in enumerate(originals))
    reposted = {article: {post.repost_of for post in links} for article, links in linking.items()}
    for article, talk in discussions(copies, topics if counts else {}, vectors_by_id).items():
        reposted.setdefault(article, set()).update(originals[post.person] for post in talk.found)
    return Counter({article: sum(counts[one] for one in ids) for article, ids in reposted.items()})


def _one_each(posts: Iterable[Heard]) -> list[Heard]:
    people: dict[int, Heard] = {}
    for post in sorted(posts, key=lambda post: (bool(post.repost_of), post.created_at)):
        people.setdefault(post.person, post)
    return list(people.values())
