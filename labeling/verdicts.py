"""Editors' pins and rejections, which are labels too."""

from dataclasses import asdict
from datetime import datetime

from django.contrib.auth.models import AbstractBaseUser, AnonymousUser
from django.db import transaction

from ingestion.models import Article, Hashtag
from labeling.models import Grade, Origin
from labeling.snapshots import Snapshot, snapshots_of
from linking.overrides.editing import set_override


@transaction.atomic
def rule_on(
    article: Article,
    hashtag: Hashtag,
    pinned: bool | None,
    user: AbstractBaseUser | AnonymousUser,
    now: datetime,
) -> None:
    """Pin the tag, reject it, or with None leave it to the ranker again."""
    set_override(article, hashtag, pinned, now)
    # A pair has one override, so it has one editor's label: that of whoever ruled last.
    article.labels.filter(hashtag=hashtag, origin=Origin.EDITOR).delete()
    if pinned is not None:
        article.labels.create(
            hashtag=hashtag,
            grade=Grade.SPECIFIC if pinned else Grade.IRRELEVANT,
            origin=Origin.EDITOR,
            who=user.get_username(),
            given_at=now,
            **asdict(snapshots_of(article.pk).get(hashtag.pk, Snapshot())),
        )
