"""Which surges meet a rule, and what it would have made of past ones."""

from collections.abc import Collection
from datetime import datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from django.db.models import F

from ingestion.models import Article
from linking.reaction.models import Surge
from linking.stories.models import story_key
from newsrooms.alerts.deciding import Episode, Rise, decide
from newsrooms.alerts.models import Rule

PREVIEWED = timedelta(days=7)


class WouldHaveFired(NamedTuple):
    at: datetime
    article: Article
    rise: Rise


def rises_meeting(
    rule: Rule, outlets: Collection[int], start: datetime, end: datetime
) -> list[tuple[datetime, list[Rise]]]:
    """Moment by moment. The outlets are given apart, since a rule being previewed is unsaved."""
    surges = Surge.objects.filter(
        at__range=(start, end), people__gte=rule.least_people, multiple__gte=rule.sensitivity
    )
    candidates = Article.objects.filter(pk__in=surges.values("article")).defer("body")
    candidates = (
        candidates.filter(outlet__in=outlets)
        if outlets
        else candidates.filter(outlet__is_ours=True)
    )
    articles = {
        article.pk: article
        for article in candidates.annotate(story=F("membership__story"))
        if rule.is_about(article)
    }
    return [
        (at, [_rise(surge, articles[surge.article_id]) for surge in at_once])
        for at, at_once in groupby(
            surges.filter(article__in=articles).order_by("at"), lambda s: s.at
        )
    ]


def preview(rule: Rule, outlets: Collection[int], now: datetime) -> list[WouldHaveFired]:
    """Latest first."""
    episodes: list[Episode] = []
    leads = [
        (at, decision.rises[0])
        for at, rises in rises_meeting(rule, outlets, now - PREVIEWED, now)
        for decision in decide(rises, episodes, at)
        if decision.occasion
    ]
    articles = Article.objects.defer("body").in_bulk(rise.article for _, rise in leads)
    return [WouldHaveFired(at, articles[rise.article], rise) for at, rise in reversed(leads)]


def _rise(surge: Surge, article: Article) -> Rise:
    return Rise(
        article=article.pk,
        story=story_key(article.pk, getattr(article, "story", None)),
        kind=surge.kind,
        people=surge.people,
        multiple=surge.multiple,
        current_from=article.current_from,
        post_ids=surge.post_ids,
        is_estimate=surge.is_estimate,
        is_partial=surge.is_partial,
    )
