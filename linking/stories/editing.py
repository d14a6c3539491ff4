"""Changing which articles make up a story. Editors and automatic grouping both come here."""

from collections.abc import Collection

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article
from linking.stories.models import Lead, Membership, Story

# One writer at a time, or two articles on one event could each start a story.
LOCK = "stories"


class EditError(Exception):
    """Its message is for the editor."""


@transaction.atomic
def merge_stories(stories: Collection[Story]) -> Story:
    """An editor's merge. Returns the story that has all their articles."""
    lock_for_transaction(LOCK)
    fresh = Story.objects.filter(pk__in=[story.pk for story in stories])
    current = {story.current for story in fresh.select_related("merged_into")}
    if len(current) < 2:
        raise EditError("Choose two or more different stories to merge.")
    survivor, *others = sorted(current, key=precedence)
    for other in others:
        absorb(other, survivor)
    Story.objects.filter(pk=survivor.pk).update(is_curated=True)
    survivor.refresh_from_db()
    return survivor


@transaction.atomic
def split_story(story: Story, article_ids: Collection[int]) -> Story:
    """Move these articles to a new story, and return it. Grouping never joins the two again."""
    lock_for_transaction(LOCK)
    leaving = story.memberships.filter(article__in=article_ids)
    if not article_ids:
        raise EditError("Tick the articles that belong in a story of their own.")
    if leaving.count() < len(set(article_ids)):
        raise EditError("Some of those articles are no longer in this story.")
    if not story.memberships.exclude(article__in=article_ids).exists():
        raise EditError("Leave at least one article in this story.")
    new = Story.objects.create(started_at=story.started_at, latest_at=story.latest_at)
    leaving.update(story=new)
    Story.objects.filter(pk__in=[story.pk, new.pk]).update(is_curated=True)
    summarise(story)
    summarise(new)
    return new


@transaction.atomic
def rename_story(story: Story, name: str) -> None:
    """An empty name brings back the first headline."""
    lock_for_transaction(LOCK)
    current = Story.objects.get(pk=story.pk).current
    current.name, current.is_renamed, current.is_curated = name, bool(name), True
    current.save()
    summarise(current)
    story.refresh_from_db()


def precedence(story: Story) -> tuple[bool, bool, int]:
    """Of stories that merge, the least survives: one that an editor worked on, else the oldest."""
    return not story.is_renamed, not story.is_curated, story.pk


def absorb(story: Story, survivor: Story) -> None:
    """Hold the lock to call it."""
    story.memberships.update(story=survivor)
    story.absorbed.update(merged_into=survivor)
    Story.objects.filter(pk=story.pk).update(merged_into=survivor, size=0)
    if Lead.objects.filter(story=story, dismissed_at__isnull=False).exists():
        Lead.objects.filter(story=survivor).delete()
        Lead.objects.filter(story=story).update(story=survivor)
    Lead.objects.filter(story=story).delete()
    summarise(survivor)


def add_article(article: Article, story: Story | None) -> Story:
    """To that story, or else to a new one. Hold the lock to call it."""
    at = article.published_at
    story = story or Story.objects.create(started_at=at, latest_at=at)
    Membership.objects.create(article=article, story=story)
    summarise(story)
    return story


def summarise(story: Story) -> None:
    """Bring the story's dates, size and name into line with its articles."""
    members = Article.objects.filter(membership__story=story).order_by("published_at", "id")
    if articles := list(members.values_list("published_at", "headline", "outlet__is_ours")):
        headline = next((text for _, text, is_ours in articles if is_ours), articles[0][1])
        story.started_at, story.latest_at = articles[0][0], articles[-1][0]
        story.name = story.name if story.is_renamed else headline
        story.size = len(articles)
        story.save(update_fields=["started_at", "latest_at", "size", "name"])
