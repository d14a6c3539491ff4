"""What has been set aside, and giving it another go."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import Any, NamedTuple

from django.apps import apps
from django.db import transaction
from django.db.models import Model, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format

from ingestion.base.leases import MOST_ATTEMPTS
from ingestion.models import Article, Feed, Post, Setback
from ingestion.text.plain import counted
from linking.models import PostVector
from linking.reaction.models import Period
from newsrooms.health.checks import Check, State

Step = Setback.Step

MOST_LISTED = 20
ADVICE = "Everything else goes on. The server's log has the details."
SUBJECTS: dict[str, type[Model]] = {
    Step.POLLING: Feed,
    Step.PAGE: Article,
    Step.KEYWORDS: Article,
    Step.RANKING: Article,
    Step.GROUPING: Article,
    Step.RECORDING: Article,
    Step.MEASURING: Period,
    Step.MEANING: Post,
}


class Listed(NamedTuple):
    setback: Setback
    name: str
    url: str = ""

    @property
    def cause(self) -> str:
        if self.setback.step == Step.STORING:
            return f"It could not be stored ({self.setback.error}), and was not kept."
        if self.setback.step == Step.MEANING:
            return "The meaning model could not read it, so it counts as on no subject."
        tried = f"Tried {self.setback.attempts} times"
        if self.setback.error:
            return f"{tried}, and failed with {self.setback.error}."
        return f"{tried}, and each time the work hung or its process died."

    @property
    def can_be_retried(self) -> bool:
        return self.setback.step in SUBJECTS


def everything_set_aside() -> QuerySet[Setback]:
    return Setback.objects.filter(is_set_aside=True)


def check_setbacks(now: datetime) -> list[Check]:
    count = everything_set_aside().count()
    state, summary, advice = State.QUIET, "Nothing has had to be set aside.", ""
    if count:
        state, summary, advice = State.WARNING, f"{counted(count, 'item')} kept failing.", ADVICE
    return [Check("set_aside", "Set aside", state, summary, advice, figures={"set_aside": count})]


def latest_set_aside() -> list[Listed]:
    latest = everything_set_aside().order_by("-tried_at", "key")[:MOST_LISTED]
    listed: list[Listed] = []
    for step, group in groupby(sorted(latest, key=lambda one: one.step), lambda one: one.step):
        listed += _listed(step, list(group))
    return listed


@transaction.atomic
def try_again(setbacks: QuerySet[Setback], now: datetime) -> int:
    """Once each, so that what still fails is soon back on the list. Returns how many."""
    count = 0
    for step in SUBJECTS:
        of_step = setbacks.filter(step=step)
        if not (keys := list(of_step.values_list("key", flat=True))):
            continue
        count += len(keys)
        if step == Step.MEANING:
            PostVector.objects.filter(pk__in=list(map(int, keys))).delete()
            of_step.delete()
            continue
        label, _, due_field = step.rpartition(".")
        rows = apps.get_model(label)._default_manager
        rows.filter(pk__in=keys).update(**{due_field: now})
        of_step.update(is_set_aside=False, attempts=MOST_ATTEMPTS - 1)
    return count


def _listed(step: str, setbacks: list[Setback]) -> Iterator[Listed]:
    if not (model := SUBJECTS.get(step)):
        yield from (Listed(setback, setback.key) for setback in setbacks)
        return
    found = model._default_manager.filter(pk__in=[setback.key for setback in setbacks])
    rows = {str(row.pk): row for row in found}
    for setback in setbacks:
        yield Listed(setback, *_name_and_page(rows.get(setback.key)))


def _name_and_page(row: Any) -> tuple[str, str]:
    if row is None:
        return "Something that has since been deleted", ""
    if isinstance(row, Period):
        return f"The half hour to {date_format(timezone.localtime(row.end), 'j M, H:i')}", ""
    name = f"Post {row.pk}" if isinstance(row, Post) else str(row)
    return name, reverse(f"admin:ingestion_{row._meta.model_name}_change", args=[row.pk])
