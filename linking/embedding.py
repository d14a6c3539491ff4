"""The step that works out the meanings of new tagged posts, so that no ranking waits for them."""

from datetime import datetime

from django.db import transaction

from ingestion.models import Post
from ingestion.timing import LOOK_BACK
from linking.gathering.vectors import vectors_by_id
from linking.models import VectorBookmark

BATCH = 500


def embed_new_posts(now: datetime) -> int:
    """Do the next batch. Returns how many posts it passed."""
    # The mark moves first. Ranking embeds what is missing, so no post has to be tried twice.
    with transaction.atomic():
        done = VectorBookmark.objects.select_for_update().get_or_create(pk=1)[0].last_post_id
        waiting = Post.objects.filter(id__gt=done).order_by("id").values_list("id", flat=True)
        if not (ids := list(waiting[:BATCH])):
            return 0
        VectorBookmark.objects.update(last_post_id=ids[-1])
    wanted = waiting.filter(id__lte=ids[-1], weight__gt=0, created_at__gt=now - LOOK_BACK)
    vectors_by_id(list(wanted.exclude(tags=[])))
    return len(ids)
