"""The step that finds what we are missing: rising conversations and rivals' stories."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.db.models import Exists, OuterRef

from ingestion.base.locks import lock_for_transaction
from ingestion.base.meaning_model import Vector
from ingestion.models import Article, Hashtag
from ingestion.timing import LOOK_BACK
from linking.gathering.tags import look_up_tags
from linking.gathering.vectors import post_vectors
from linking.guards import withheld
from linking.meanings import stacked, unit
from linking.models import Pair
from linking.stories.editing import LOCK
from linking.stories.models import Lead, Membership
from linking.stories.profiles import placed_items
from linking.stories.rising import HOUR, rising_tags

BEATS_FROM = timedelta(days=30)
# A beat is at least this share of our articles. In a large archive, one is near anything.
BEAT_SHARE = 0.01
# Cosines, chosen by reading what they let through with one outlet of a corpus taken as ours.
NEAR = 0.26
COVERED = 0.6

MOST_ARTICLES = 3_000
MOST_RISES = 40


class Beats:
    """What our own outlets have been writing about."""

    def __init__(self, now: datetime) -> None:
        ours = Article.objects.filter(
            outlet__is_ours=True, published_at__range=(now - BEATS_FROM, now)
        )
        self.items = [item for item, _ in placed_items(ours, MOST_ARTICLES) if item.terms]
        self.meanings = stacked(item.meaning for item in self.items)
        self.is_recent = np.array([item.published_at > now - LOOK_BACK for item in self.items])
        self.now = now

    def lead_for(self, meanings: Vector) -> Lead | None:
        """Unsaved. None if these texts are far from our beats, or we seem to have covered them."""
        nearness = self.meanings @ unit(meanings.mean(axis=0))
        order = np.argsort(-nearness)
        to_beat = float(nearness[order[int(BEAT_SHARE * len(order))]])
        if to_beat < NEAR or (nearness[self.is_recent] >= COVERED).any():
            return None
        return Lead(nearest_id=self.items[order[0]].id, nearness=to_beat, checked_at=self.now)


def find_leads(now: datetime) -> int:
    """Replace the open leads with those of this moment, and return how many there are."""
    beats = Beats(now)
    conversations = list(_conversations(beats, now)) if beats.items else []
    stories = list(_rivals_stories(beats, now)) if beats.items else []
    with transaction.atomic():
        lock_for_transaction(LOCK)  # a merge moves leads
        for kind, leads in (("hashtag", conversations), ("story", stories)):
            # In place, so that a lead keeps its id for an editor who is about to dismiss it.
            Lead.objects.bulk_create(
                leads,
                update_conflicts=True,
                unique_fields=[kind],
                update_fields=["nearest", "nearness", "people", "usual_people", "checked_at"],
            )
        found = [lead.pk for lead in (*conversations, *stories)]
        still_open = Lead.objects.filter(dismissed_at=None)
        # Locked first, or the deletion could take one that is being dismissed.
        closed = still_open.exclude(pk__in=found).select_for_update().values_list("pk", flat=True)
        Lead.objects.filter(pk__in=list(closed)).delete()
        return still_open.count()


def set_dismissed(lead_id: int, at: datetime | None) -> Lead | None:
    """Dismiss the lead for good, or with None restore it. Returns it, unless it has closed."""
    leads = Lead.objects.filter(pk=lead_id)
    leads.update(dismissed_at=at)
    return leads.first()


def _conversations(beats: Beats, now: datetime) -> Iterator[Lead]:
    rises = {rise.hashtag_id: rise for rise in rising_tags(now)}
    ours = Pair.objects.filter(
        hashtag=OuterRef("pk"),
        recommended=True,
        article__outlet__is_ours=True,
        article__published_at__range=(now - LOOK_BACK, now),
    )
    wanted = Hashtag.objects.filter(
        ~Exists(ours), pk__in=rises, lead__dismissed_at=None, block=None
    )
    steepest = sorted(wanted, key=lambda tag: -rises[tag.pk].multiple)[:MOST_RISES]
    for tag in look_up_tags([tag.name for tag in steepest], [], (now - HOUR, now)):
        if not withheld(tag) and (
            lead := beats.lead_for(stacked(post_vectors(tag.sample).values()))
        ):
            rise = rises[tag.hashtag_id]
            lead.hashtag_id = tag.hashtag_id
            lead.people, lead.usual_people = rise.people, rise.usual_people
            yield lead


def _rivals_stories(beats: Beats, now: datetime) -> Iterator[Lead]:
    ours = Membership.objects.filter(
        story=OuterRef("membership__story"),
        article__outlet__is_ours=True,
        article__published_at__lte=now,
    )
    theirs = Article.objects.current(now).filter(~Exists(ours))
    meanings = defaultdict(list)
    for item, story in placed_items(theirs, MOST_ARTICLES):
        if item.terms:
            meanings[story].append(item.meaning)
    for story, vectors in meanings.items():
        if lead := beats.lead_for(stacked(vectors)):
            lead.story_id = story
            yield lead
