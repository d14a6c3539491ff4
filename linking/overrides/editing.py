"""Pinning, rejecting and blocking tags. Each takes effect at once, without a new ranking."""

from datetime import datetime

from django.db import transaction

from ingestion.models import Article, Hashtag
from linking.models import Pair
from linking.overrides.applying import apply_overrides, lock_pairs
from linking.overrides.models import BlockedTag, Override
from linking.pairs import cite_examples


@transaction.atomic
def set_override(article: Article, hashtag: Hashtag, pinned: bool | None, now: datetime) -> None:
    """Pin the tag, reject it, or with None leave it to the ranker again."""
    lock_pairs()
    if pinned is None:
        article.overrides.filter(hashtag=hashtag).delete()
    else:
        decision = {"is_pinned": pinned, "made_at": now}
        Override.objects.update_or_create(article=article, hashtag=hashtag, defaults=decision)
    apply_overrides([article.pk], now)
    cite_examples(article, Pair.objects.filter(article=article), now)


@transaction.atomic
def set_blocked(hashtag: Hashtag, blocked: bool, now: datetime) -> None:
    lock_pairs()
    if blocked:
        BlockedTag.objects.get_or_create(hashtag=hashtag, defaults={"blocked_at": now})
    else:
        BlockedTag.objects.filter(hashtag=hashtag).delete()
    apply_overrides(list(hashtag.pairs.values_list("article", flat=True)), now)
