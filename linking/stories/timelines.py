"""A story as it is shown: its articles in order, its outlets, and its tags."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Min

from ingestion.models import Article, Hashtag
from linking.models import Pair
from linking.stories.models import Story, TagSighting

# A tag is new if it came lately, and after the tags that the story began with.
NEW_FOR = timedelta(hours=6)
BEGINNING = timedelta(minutes=30)


@dataclass(frozen=True)
class StoryTag:
    hashtag: Hashtag
    articles: int  # that it is recommended for
    first_seen_at: datetime
    is_new: bool


@dataclass(frozen=True)
class Timeline:
    articles: list[Article]  # earliest first
    tags: list[StoryTag]  # commonest first

    @property
    def outlets(self) -> list[tuple[str, int]]:
        return Counter(article.outlet.name for article in self.articles).most_common()

    @property
    def new_tags(self) -> list[StoryTag]:
        return [tag for tag in self.tags if tag.is_new]


def timeline_of(story: Story, now: datetime) -> Timeline:
    members = Article.objects.filter(membership__story=story, published_at__lte=now)
    articles = members.select_related("outlet", "membership").defer("body").reverse()
    sightings = TagSighting.objects.filter(article__in=members, seen_at__lte=now)
    first_seen = dict(sightings.values_list("hashtag").annotate(Min("seen_at")))
    pairs = Pair.objects.filter(article__in=members, recommended=True, hashtag__in=first_seen)
    counts = Counter(pairs.values_list("hashtag", flat=True))
    began = min(first_seen.values(), default=now)
    new_after = max(began + BEGINNING, now - NEW_FOR)
    tags = [
        StoryTag(tag, counts[tag.pk], first_seen[tag.pk], first_seen[tag.pk] > new_after)
        for tag in Hashtag.objects.filter(pk__in=counts)
    ]
    return Timeline(list(articles), sorted(tags, key=lambda t: (-t.articles, t.hashtag.name)))
