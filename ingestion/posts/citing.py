"""Posts that are shown as evidence."""

from collections.abc import Collection
from datetime import datetime

from django.db import connection, transaction

from ingestion.models import Citation, Post
from ingestion.posts.profiles import want_handles

# The lock passes over a post that is being deleted, where the foreign key would fail.
INSERT_CITATIONS = """
    INSERT INTO ingestion_citation (by, post_id, cited_at)
    SELECT %s, id, %s FROM ingestion_post WHERE id = ANY(%s::bigint[])
    FOR KEY SHARE SKIP LOCKED
    ON CONFLICT DO NOTHING
"""


@transaction.atomic
def cite(post_ids: Collection[int], by: str, now: datetime) -> None:
    """Make these the posts that `by` cites. They are kept longer, re-checked and given handles."""
    Citation.objects.filter(by=by).exclude(post__in=post_ids).delete()
    with connection.cursor() as cursor:
        cursor.execute(INSERT_CITATIONS, [by, now, list(post_ids)])
    want_handles(Post.objects.filter(id__in=post_ids).defer("text", "terms"), now)
