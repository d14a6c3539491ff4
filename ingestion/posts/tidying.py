"""Clearing away what expired posts leave behind, which would otherwise grow without end."""

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.fields.reverse_related import ForeignObjectRel

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Hashtag
from ingestion.posts.standing import WRITING_POSTS

BATCH = 1_000  # the collector waits while one is deleted
# A GIN index never forgets a word, and a rare tag's few entries keep a whole page each.
SWELLING_INDEXES = ("tagged_post_terms", "untagged_post_terms", "tag_over_time")
# What a rebuild leaves if it is cut short. Every write would go on updating it.
HALF_BUILT = """
    SELECT indexrelid::regclass::text FROM pg_index
    WHERE NOT indisvalid AND indexrelid::regclass::text ~ %s
"""


def delete_unused_hashtags() -> int:
    """Those that are on no stored post, and that nothing else refers to. Returns how many."""
    deleted = last = 0
    in_order = _unused_hashtags().order_by("pk").values_list("pk", flat=True)
    while ids := list(in_order.filter(pk__gt=last)[:BATCH]):
        with transaction.atomic():
            lock_for_transaction(WRITING_POSTS)  # a new post may have taken one up meanwhile
            deleted += _unused_hashtags().filter(pk__in=ids).delete()[0]
        last = ids[-1]
    return deleted


def rebuild_indexes() -> None:
    """Posts are read and written as usual meanwhile. Call it outside a transaction."""
    with connection.cursor() as cursor:
        for index in SWELLING_INDEXES:
            cursor.execute(HALF_BUILT, [f"^{index}_cc"])
            for (leftover,) in cursor.fetchall():
                cursor.execute(f"DROP INDEX CONCURRENTLY {leftover}")
            cursor.execute(f"REINDEX INDEX CONCURRENTLY {index}")


def _unused_hashtags() -> QuerySet[Hashtag]:
    """By asking the model, so that a table added later is not overlooked."""
    hashtags = Hashtag.objects.all()
    for relation in Hashtag._meta.get_fields(include_hidden=True):
        if isinstance(relation, ForeignObjectRel):
            rows = relation.field.model._base_manager
            hashtags = hashtags.exclude(
                Exists(rows.filter(**{relation.field.name: OuterRef("pk")}))
            )
    return hashtags
