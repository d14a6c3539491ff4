"""Offering pairs, and recording what is said of them. Each call is safe to repeat."""

from dataclasses import asdict, fields
from datetime import datetime, timedelta
from typing import Any

from django.db import transaction

from labeling.models import Label, Offer, Origin, Queue
from labeling.queues import Sitting, count_in_audit, next_offers
from labeling.snapshots import Snapshot

OFFERS_KEPT = timedelta(days=30)  # and so for how long a skip holds


def deal(sitting: Sitting, now: datetime) -> list[Offer]:
    Offer.objects.filter(offered_at__lt=now - OFFERS_KEPT).delete()
    return Offer.objects.bulk_create(
        next_offers(sitting, now),
        update_conflicts=True,
        unique_fields=["who", "queue", "article", "hashtag"],
        update_fields=["offered_at", *(field.name for field in fields(Snapshot))],
    )


@transaction.atomic
def give_grade(offer: Offer, grade: int, now: datetime) -> None:
    """On the pair as it was offered, however the article has been ranked since."""
    given = {"grade": grade, "given_at": now, "queue": offer.queue}
    Label.objects.update_or_create(
        **_its_label(offer), defaults=given | asdict(Snapshot.kept_in(offer))
    )
    if offer.queue == Queue.AUDIT:
        count_in_audit(offer)


def skip(offer: Offer) -> None:
    Offer.objects.filter(pk=offer.pk).update(is_skipped=True)


@transaction.atomic
def undo(offer: Offer) -> None:
    if offer.is_skipped:
        Offer.objects.filter(pk=offer.pk).update(is_skipped=False)
    else:
        Label.objects.filter(**_its_label(offer), queue=offer.queue).delete()


def bring_back_skipped(sitting: Sitting) -> None:
    sitting.offers().filter(is_skipped=True).update(is_skipped=False)


def _its_label(offer: Offer) -> dict[str, Any]:
    # A settlement is a row of its own, so that the disagreement still counts in kappa.
    origin = Origin.SETTLEMENT if offer.queue == Queue.DISAGREEMENTS else Origin.LABELER
    pair = {"article_id": offer.article_id, "hashtag_id": offer.hashtag_id}
    return {**pair, "origin": origin, "who": offer.who}
