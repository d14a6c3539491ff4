"""Deleting articles, so that nothing of them is left in their stories."""

from collections.abc import Collection

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article
from linking.overrides.applying import lock_pairs
from linking.stories.editing import LOCK, summarise
from linking.stories.models import Story


@transaction.atomic
def delete_articles(ids: Collection[int]) -> None:
    lock_pairs()  # or it could deadlock with a ranking
    lock_for_transaction(LOCK)
    stories = list(Story.objects.filter(memberships__article__in=ids).distinct())
    Article.objects.filter(pk__in=ids).delete()
    for story in stories:
        summarise(story)
    Story.objects.filter(pk__in=[story.pk for story in stories], memberships=None).delete()
