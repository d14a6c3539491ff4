"""Which surges meet a rule."""

from collections.abc import Collection
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.db.models import F, QuerySet

from ingestion.models import Article
from linking.reaction.models import Surge
from linking.stories.models import story_key
from newsrooms.alerts.deciding import Rise
from newsrooms.alerts.models import Rule

FIGURES = ("article", "kind", "people", "multiple", "post_ids", "is_estimate", "is_partial")


class Matches:
    """The outlets are given apart from the rule, since one that is being previewed is unsaved."""

    def __init__(
        self, rule: Rule, outlets: Collection[int], start: datetime, end: datetime
    ) -> None:
        surges = Surge.objects.filter(
            at__range=(start, end), people__gte=rule.least_people, multiple__gte=rule.sensitivity
        )
        whose = {"outlet__in": outlets} if outlets else {"outlet__is_ours": True}
        candidates = Article.objects.filter(pk__in=surges.values("article"), **whose).defer("body")
        self.articles = {
            article.pk: article
            for article in candidates.annotate(story=F("membership__story"))
            if rule.is_about(article)
        }
        self.surges: QuerySet[Surge] = surges.filter(article__in=self.articles).order_by("at")

    def by_moment(self, only: Collection[datetime] = ()) -> list[tuple[datetime, list[Rise]]]:
        surges = self.surges.filter(at__in=only) if only else self.surges
        rows = surges.values_list("at", *FIGURES, named=True)  # models are slow to make
        return [
            (at, [self._rise(surge) for surge in at_once])
            for at, at_once in groupby(rows, attrgetter("at"))
        ]

    def _rise(self, surge: Any) -> Rise:
        article = self.articles[surge.article]
        return Rise(
            story=story_key(surge.article, article.story),
            current_from=article.current_from,
            **{name: getattr(surge, name) for name in FIGURES},
        )
