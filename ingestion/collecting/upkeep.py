"""Asking whether cited posts are still public and, on a paid network, who wrote them."""

from datetime import datetime

from django.db.models import F, Max
from django.db.models.functions import Coalesce

from ingestion.collecting.budget import available
from ingestion.models import Post, Source
from ingestion.posts.intake import Intake
from ingestion.posts.profiles import look_up_authors, look_up_listed
from ingestion.sources.base import Connector, Purpose
from ingestion.sources.x.lookups import POSTS_PER_USER
from ingestion.timing import RECHECK_AFTER

TURNS_A_DAY = 144
PAID_SHARE = 0.15  # of the budget
FREE_RECHECKS = 60  # in a turn
MOST_LISTED = 10


class Upkeep:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.earned = 0.0  # posts that it may pay for

    def take_turn(self, connector: Connector, now: datetime) -> None:
        if not connector.is_paid:
            self._recheck(connector, FREE_RECHECKS if connector.most_rechecked else 0, now)
            return
        daily, network = self.source.daily_post_limit * PAID_SHARE, self.source.network
        self.earned = min(self.earned + daily / TURNS_A_DAY, daily)
        look_up_listed(connector, network, MOST_LISTED, now)
        # Re-checks come before handles, since a post that misses one loses its text.
        self.earned -= self._recheck(connector, self._affordable(now), now)
        users = min(self._affordable(now) // POSTS_PER_USER, connector.most_profiles)
        self.earned -= look_up_authors(connector, network, users, now) * POSTS_PER_USER

    def _affordable(self, now: datetime) -> int:
        left = available(Source.objects.get(pk=self.source.pk), Purpose.UPKEEP, now)
        return min(int(self.earned), left)

    def _recheck(self, connector: Connector, most: int, now: datetime) -> int:
        """The most lately cited first. Returns how many were asked about."""
        cited = Post.objects.filter(network=self.source.network, citations__isnull=False)
        due = (
            cited.exclude(text="")
            .exclude(url="")  # a spreadsheet lost its id
            .alias(seen_at=Coalesce("checked_at", "stored_at"), cited_at=Max("citations__cited_at"))
            .filter(seen_at__lt=now - RECHECK_AFTER)
            .order_by("-cited_at", "id")
        )
        if not connector.is_paid:  # no terms set a limit, and most deletions come early
            due = due.filter(seen_at__lt=now - (F("seen_at") - F("stored_at")))
        name = "external_id"
        if prefix := connector.alias_prefix:
            name, due = "aliases__key", due.filter(aliases__key__startswith=prefix)
        ids: dict[str, int] = dict(due.values_list(name, "id")[:most])
        keys = list(ids)
        while keys and not connector.closed.is_set():
            batch, keys = keys[: connector.most_rechecked], keys[connector.most_rechecked :]
            changes, public = connector.recheck(batch)
            Intake.of([changes]).store(now)
            still_there = [ids[key] for key in public if key in ids]
            Post.objects.filter(id__in=still_there).update(checked_at=now)
        return len(ids)
