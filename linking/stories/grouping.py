"""The step that gives each article a story, and looks again when its tags or its text change."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Case, When

from ingestion.base.leases import Lease, claim
from ingestion.base.locks import lock_when_free
from ingestion.base.meaning_model import meaning_model
from ingestion.models import Article
from ingestion.models.articles import TAKEN_FOR_ENGLISH
from ingestion.timing import CURRENT_FOR
from linking.stories.deciding import Item, Neighbourhood
from linking.stories.editing import LOCK, absorb, add_article, precedence, summarise
from linking.stories.models import Profile, Story
from linking.stories.profiles import neighbourhood_at, update_profile

BATCH = 25
# Loading a neighbourhood is most of the work, so articles this close in time share one.
SHARED_WITHIN = timedelta(hours=6)
# However alike each day's articles are to the last, a story does not grow for ever.
LONGEST_STORY = timedelta(days=14)


def group_due_articles(now: datetime) -> int:
    """Do one batch, current articles first, in the order of publication. Returns its size."""
    _notice_new_articles(now)
    is_current = When(article__published_at__gt=now - CURRENT_FOR, then=0)
    in_turn = (
        Profile.objects.filter(article__published_at__lte=now, article__extract_keywords_at=None)
        .select_related("article")
        .defer("article__body")
        .order_by(Case(is_current, default=1), "article__published_at", "pk")
    )
    if leases := claim(in_turn, "group_at", now, BATCH, needs=meaning_model):
        with lock_when_free(LOCK):
            _group(leases, now)
    return len(leases)


def _notice_new_articles(now: datetime) -> None:
    """Keywords make an article due for ranking. If that gets to it first, it makes it due here."""
    unranked = Article.objects.filter(rank_at__isnull=False, extract_keywords_at=None)
    new = unranked.filter(
        language__in=TAKEN_FOR_ENGLISH, profile=None, published_at__lte=now
    ).order_by()
    if ids := list(new.values_list("pk", flat=True)):
        due = (Profile(article_id=id, group_at=now) for id in ids)
        Profile.objects.bulk_create(due, ignore_conflicts=True)


def _group(leases: Sequence[Lease[Profile]], now: datetime) -> None:
    around, centre = None, now
    for lease in leases:
        is_done = False
        with lease.logging_failure() as profile:
            with transaction.atomic():
                if not profile.article.is_foreign and (item := update_profile(profile, now)):
                    if around is None or abs(item.published_at - centre) > SHARED_WITHIN:
                        centre = item.published_at
                        around = neighbourhood_at(centre, now)
                    _place(profile.article, item, around)
                lease.finish()
            is_done = True
        if not is_done:
            around = None  # it may hold changes that were rolled back


def _place(article: Article, item: Item, around: Neighbourhood) -> None:
    """An article never leaves its story by itself, as alerts and editors rely on where it is."""
    story = Story.objects.filter(memberships__article=article).first()
    if story:
        summarise(story)
    else:
        at = article.published_at
        fitting = (story for story in _fitting(item, around) if _is_brief(story, at, at))
        story = add_article(article, next(fitting, None))
    around.put(item, story.pk)
    for other in _fitting(item, around):
        survivor, absorbed = sorted((story, other), key=precedence)
        if not absorbed.is_curated and _is_brief(story, other.started_at, other.latest_at):
            absorb(absorbed, survivor)
            around.merge(absorbed.pk, survivor.pk)
            return


def _fitting(item: Item, around: Neighbourhood) -> list[Story]:
    ids = around.stories_for(item)
    stories = Story.objects.in_bulk(ids)
    return [stories[id] for id in ids]


def _is_brief(story: Story, first: datetime, last: datetime) -> bool:
    """Would it be, with articles of this period added?"""
    return max(story.latest_at, last) - min(story.started_at, first) <= LONGEST_STORY
