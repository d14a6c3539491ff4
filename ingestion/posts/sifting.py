"""Finding the post that made a batch fail, so that the rest of the batch is kept."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import transaction

from ingestion.base.setbacks import is_outage, set_aside
from ingestion.models import Setback
from ingestion.posts.storing import storable_id
from ingestion.sources.deliveries import Delivery

# With more than this refused and nothing accepted, the fault is ours, and all of it must wait.
MOST_REFUSED = 100
NAMES = ("external_id", "key", "author_id")  # of a post or repost, a removal, and an account


def sift[Result](
    delivery: Delivery, store: Callable[[Delivery], Result], now: datetime
) -> list[Result]:
    """Store it whole, or else in halves of halves. Gives the result of each part that went in.

    Call it in a transaction, so that nothing is set aside if the batch has to wait after all.
    """
    results: list[Result] = []
    refused, parts = 0, [delivery]
    while parts:
        part = parts.pop()
        try:
            with transaction.atomic():
                results.append(store(part))
        except Exception as error:
            if is_outage(error) or (refused >= MOST_REFUSED and not results):
                raise
            if len(part) > 1:
                parts += reversed(_halves(part))
            else:
                refused += 1
                set_aside(Setback.Step.STORING, _name(part), type(error).__name__, now)
    return results


def _halves(delivery: Delivery) -> list[Delivery]:
    """In the order in which an intake applies them."""
    singles = [
        *(Delivery(accounts=[one]) for one in delivery.accounts),
        *(Delivery(posts=[one]) for one in delivery.posts),
        *(Delivery(edits=[one]) for one in delivery.edits),
        *(Delivery(reposts=[one]) for one in delivery.reposts),
        *(Delivery(removals=[one]) for one in delivery.removals),
    ]
    middle = len(singles) // 2
    return [Delivery.joining(singles[:middle]), Delivery.joining(singles[middle:])]


def _name(single: Delivery) -> str:
    parts = (single.posts, single.edits, single.reposts, single.removals, single.accounts)
    one: Any = next(part[0] for part in parts if part)
    name = next(getattr(one, field) for field in NAMES if hasattr(one, field))
    return storable_id(f"{one.network} {name}")
