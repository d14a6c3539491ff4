"""The step that turns touches into numbered changes, and the one that forgets old changes."""

import json
from collections.abc import Collection
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from django.db import transaction
from django.db.models import Exists, Max, OuterRef

from ingestion.base.locks import lock_if_free
from ingestion.models import Hashtag
from linking.models import Pair
from linking.stories.models import Membership, Story
from newsrooms.api.changes.models import Change, Fingerprint, Subject, Touch
from newsrooms.api.serializers import TAGGED_ARTICLES, HashtagSerializer, TaggedArticleSerializer
from newsrooms.api.stories import STORIES, StorySerializer

BATCH = 500
KEPT_FOR = timedelta(days=30)

type States = dict[int, tuple[Change.Type, dict[str, Any]]]


def record_changes(now: datetime, most: int = BATCH) -> int:
    """Do one batch, unless another recorder is at work. Returns how many touches were taken."""
    with lock_if_free("changes") as mine, transaction.atomic():
        touches = list(Touch.objects.order_by("pk")[:most]) if mine else []
        if not touches:
            return 0
        # By id and not by range: a touch with a lower id may have been committed since.
        Touch.objects.filter(pk__in=[touch.pk for touch in touches]).delete()
        articles, stories, hashtags = (
            {touch.subject_id for touch in touches if touch.subject == subject}
            for subject in (Subject.ARTICLE, Subject.STORY, Subject.HASHTAG)
        )
        stories.update(Membership.objects.filter(pk__in=articles).values_list("story", flat=True))
        changes = [
            *_news(Subject.STORY, _story_states(stories)),
            *_news(Subject.ARTICLE, _article_states(articles)),
            *_respellings(hashtags),
        ]
        last = Change.objects.aggregate(last=Max("number", default=0))["last"]
        for number, change in enumerate(changes, last + 1):
            change.number, change.recorded_at = number, now
        Change.objects.bulk_create(changes)
        return len(touches)


def expire_changes(now: datetime) -> None:
    """The last of the old ones stays, since a follower who is up to date may hold its cursor."""
    old = Change.objects.filter(recorded_at__lt=now - KEPT_FOR)
    if last := old.order_by("recorded_at", "number").last():
        Change.objects.filter(number__lt=last.number).delete()


def _article_states(ids: Collection[int]) -> States:
    states: States = {id: (Change.Type.ARTICLE_DELETED, {}) for id in ids}
    for article in TaggedArticleSerializer(TAGGED_ARTICLES.filter(pk__in=ids), many=True).data:
        states[article["id"]] = Change.Type.ARTICLE_CHANGED, {"article": article}
    return states


def _story_states(ids: Collection[int]) -> States:
    states: States = {id: (Change.Type.STORY_DELETED, {}) for id in ids}
    for story in StorySerializer(STORIES.filter(pk__in=ids), many=True).data:
        states[story["id"]] = Change.Type.STORY_CHANGED, {"story": story}
    # Read second, so that a merge between the two queries is not taken for a deletion.
    merged = Story.objects.filter(pk__in=ids, merged_into__isnull=False)
    for id, survivor in merged.values_list("pk", "merged_into"):
        states[id] = Change.Type.STORY_MERGED, {"merged_into": survivor}
    return states


def _respellings(ids: Collection[int]) -> list[Change]:
    """One for the tag, since it may be on thousands of articles, and may swing to and fro."""
    is_shown = Exists(Pair.objects.filter(hashtag=OuterRef("pk"), recommended=True))
    return [
        Change(
            subject_id=hashtag.pk,
            type=Change.Type.HASHTAG_RESPELLED,
            state={"hashtag": HashtagSerializer(hashtag).data},
        )
        for hashtag in Hashtag.objects.filter(is_shown, pk__in=ids)
    ]


def _news(subject: Subject, states: States) -> list[Change]:
    """Changes for those that differ from what was last recorded."""
    known = Fingerprint.objects.filter(subject=subject, subject_id__in=states)
    before = dict(known.values_list("subject_id", "digest"))
    digests = {id: sha256(json.dumps(state).encode()).hexdigest() for id, state in states.items()}
    changed = sorted(id for id in states if digests[id] != before.get(id))
    Fingerprint.objects.bulk_create(
        [Fingerprint(subject=subject, subject_id=id, digest=digests[id]) for id in changed],
        update_conflicts=True,
        unique_fields=["subject", "subject_id"],
        update_fields=["digest"],
    )
    return [Change(subject_id=id, type=states[id][0], state=states[id][1]) for id in changed]
