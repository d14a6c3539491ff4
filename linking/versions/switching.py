"""Changing which version is live. Every process reads that row before it ranks."""

from datetime import datetime

from django.db import transaction

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article
from linking.rankers import live_version, usable_versions
from linking.versions.models import Kind, RankerVersion

LOWEST_THRESHOLD, HIGHEST_THRESHOLD = 0.05, 0.99


class VersionError(Exception):
    """Its message is for the user."""


def lock_versions() -> None:
    lock_for_transaction("ranker versions")


def locked_live_version(now: datetime) -> RankerVersion:
    """Saved, so that there is something to go back to. It stays live for this transaction."""
    lock_versions()
    live = live_version()
    if live.pk is None:
        live.made_at = now
        live.save()
    return live


@transaction.atomic
def make_live(version: RankerVersion, now: datetime) -> None:
    """Settled articles keep the tags that they had."""
    if not usable_versions().filter(pk=version.pk, is_fit=True).exists():
        raise VersionError(f"{version} failed its test, or was made for another ranker.")
    if (live := locked_live_version(now)) != version:
        RankerVersion.objects.filter(pk=live.pk).update(is_live=False)
        RankerVersion.objects.filter(pk=version.pk).update(is_live=True)
        Article.objects.current(now).update(rank_at=now)
    version.is_live = True


@transaction.atomic
def set_threshold(threshold: float, who: str, now: datetime) -> RankerVersion:
    """As a version of its own, so that it can be rolled back like any other change."""
    if not LOWEST_THRESHOLD <= threshold <= HIGHEST_THRESHOLD:
        raise VersionError(f"The threshold must be from {LOWEST_THRESHOLD} to {HIGHEST_THRESHOLD}.")
    live = locked_live_version(now)
    if threshold == live.threshold:
        return live
    version = successor(live, Kind.THRESHOLD, who, now)
    version.threshold = threshold
    version.save()
    make_live(version, now)
    return version


def successor(live: RankerVersion, kind: Kind, who: str, now: datetime) -> RankerVersion:
    """Unsaved, and so far it ranks just as `live` does."""
    kept = ("ranker", "features_version", "correction", "threshold", "learned_from", "labels")
    copied = {name: getattr(live, name) for name in kept}
    return RankerVersion(kind=kind, parent=live, made_by=who, made_at=now, **copied)
