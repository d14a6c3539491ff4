"""Clearing away what expired posts leave behind, which would otherwise grow without end."""

import re

from django.db import connection, transaction
from django.db.models import Exists, Model, OuterRef, QuerySet
from django.db.models.fields.reverse_related import ForeignObjectRel

from ingestion.base.locks import lock_for_transaction, lock_if_free, lock_when_free
from ingestion.models import Hashtag, Post
from ingestion.posts.standing import TENDING_POSTS, WRITING_POSTS

BATCH = 1_000  # the collector waits while one is deleted
INDEXES = """
    SELECT indexrelid::regclass::text, indisvalid FROM pg_index
    WHERE indrelid = ANY(%s::regclass[])
    ORDER BY indisvalid, indexrelid
"""
HALF_BUILT = re.compile(r"_cc(new|old)\d*$")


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
    """GIN never forgets a word, and one cited post keeps a whole page of a B-tree in use.

    Posts are read and written as usual meanwhile. Call it outside a transaction.
    """
    # A second rebuild must not queue: the first would wait for its snapshot, and both would stop.
    with lock_if_free("rebuilding indexes") as mine:
        if mine:
            with lock_when_free(TENDING_POSTS):
                _rebuild_each_index()


def _rebuild_each_index() -> None:
    tables = {relation.field.model._meta.db_table for relation in _relations_to(Post)}
    with connection.cursor() as cursor:
        cursor.execute(INDEXES, [[Post._meta.db_table, *tables]])
        for index, is_valid in cursor.fetchall():
            # A rebuild that was cut short leaves its copy, which every write goes on updating.
            is_leftover = not is_valid and HALF_BUILT.search(index)
            cursor.execute(f"{'DROP' if is_leftover else 'REINDEX'} INDEX CONCURRENTLY {index}")


def _unused_hashtags() -> QuerySet[Hashtag]:
    hashtags = Hashtag.objects.all()
    for relation in _relations_to(Hashtag):
        rows = relation.field.model._base_manager.filter(**{relation.field.name: OuterRef("pk")})
        hashtags = hashtags.exclude(Exists(rows))
    return hashtags


def _relations_to(model: type[Model]) -> list[ForeignObjectRel]:
    """By asking the model, so that a table added later is not overlooked."""
    fields = model._meta.get_fields(include_hidden=True)
    return [field for field in fields if isinstance(field, ForeignObjectRel)]
