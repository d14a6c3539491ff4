"""The admin's home: current articles by their reaction, and what needs somebody's attention."""

from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django import forms
from django.core.paginator import Paginator
from django.db.models import F, Prefetch, Q, QuerySet
from django.db.models.functions import Greatest
from django.http import HttpRequest
from django.utils import timezone

from ingestion.models import Article, Feed, Outlet, Source
from ingestion.text.hashtags import tag_name
from linking.clusters import has_tag, recommending
from linking.models import Pair
from linking.reaction.models import Reaction
from linking.reaction.reports import if_fresh
from newsrooms.alerts.models import Alert
from newsrooms.desk.charts import Sparkline, sparklines
from newsrooms.desk.setup import SetUpForm
from newsrooms.health import troubles

ARTICLES_SHOWN = 30
LATEST_INSTEAD = 300  # when nothing is current, as with an imported archive
ALERTS_SHOWN = 5
ALERTS_SHOWN_FOR = timedelta(days=1)

ORDERS: dict[str, tuple[str, Any]] = {
    "": ("Most people", F("reaction__sharing") + F("reaction__discussing")),
    "shared": ("Most shared", F("reaction__sharing")),
    "unusual": (
        "Most unusual",
        Greatest("reaction__sharing_multiple", "reaction__discussing_multiple"),
    ),
    "newest": ("Newest", F("published_at")),
}


class Row(NamedTuple):
    article: Article
    reaction: Reaction | None
    sparkline: Sparkline


class Filters(forms.Form):
    q = forms.CharField(required=False, max_length=200)
    outlet = forms.ChoiceField(required=False)
    section = forms.CharField(required=False)
    order = forms.ChoiceField(
        required=False, choices={key: label for key, (label, _) in ORDERS.items()}
    )

    def __init__(self, request: HttpRequest, now: datetime) -> None:
        super().__init__(request.GET)
        current = Article.objects.current(now).order_by().values_list("pk", flat=True)
        ids = list(current.union(Reaction.objects.values_list("pk")).order_by())
        latest = Article.objects.values_list("pk", flat=True)[:LATEST_INSTEAD]
        self.is_archive = not ids
        self.articles = articles = Article.objects.filter(pk__in=ids or list(latest))
        outlets = Outlet.objects.filter(pk__in=articles.values("outlet")).values_list("pk", "name")
        groups = [("", "Our own"), ("rivals", "Rivals"), ("all", "All outlets")]
        self.fields["outlet"] = forms.ChoiceField(required=False, choices=[*groups, *outlets])
        sections = articles.exclude(section="").values_list("section", "section")
        self.fields["section"].widget = forms.Select(
            choices=[("", "All sections"), *sections.order_by("section").distinct()]
        )

    def chosen(self) -> QuerySet[Article]:
        """A filter that makes no sense, as in an old bookmark, is passed over."""
        self.is_valid()
        wanted, articles = self.cleaned_data, self.articles
        if (outlet := wanted.get("outlet", "")).isdecimal():
            articles = articles.filter(outlet=outlet)
        elif outlet != "all":
            articles = articles.filter(outlet__is_ours=not outlet)
        if section := wanted.get("section"):
            articles = articles.filter(section=section)
        articles = articles.filter(*map(mentions, wanted.get("q", "").split()))
        _, key = ORDERS[wanted.get("order", "")]
        in_order = articles.order_by(key.desc(nulls_last=True), "-published_at", "-id")
        return with_top_pairs(in_order).select_related("reaction")


def with_top_pairs(articles: QuerySet[Article]) -> QuerySet[Article]:
    """What desk/top_tags.html needs, in a fixed number of queries."""
    top = Pair.objects.filter(recommended=True).select_related("hashtag").defer("features")
    return (
        articles.select_related("outlet", "ranking")
        .defer("body", "ranking__watch")
        .prefetch_related(Prefetch("pairs", top, to_attr="top_pairs"))
    )


def add_now(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    now = timezone.now()
    # These queries are lazy: the template runs only those that this user may see.
    context |= {
        "title": "Now",
        "alerts": Alert.objects.filter(
            acknowledged_at=None, raised_at__gt=now - ALERTS_SHOWN_FOR
        ).select_related("article__outlet")[:ALERTS_SHOWN],
        "feeds": Feed.objects.all(),
        "sources": Source.objects.all(),
        "troubles": lambda: troubles(now),
    }
    if not request.user.has_perm("ingestion.view_article"):
        return context
    is_first_visit = not (Feed.objects.exists() or Article.objects.exists())
    if is_first_visit and request.user.has_perms(SetUpForm.PERMISSIONS):
        return context | {"set_up": SetUpForm()}
    return context | _listing(request, now)


def _listing(request: HttpRequest, now: datetime) -> dict[str, Any]:
    filters = Filters(request, now)
    page = Paginator(filters.chosen(), ARTICLES_SHOWN).get_page(request.GET.get("page"))
    reactions = {one.pk: if_fresh(getattr(one, "reaction", None), now) for one in page}
    lines = sparklines(reactions, now)
    rows = [Row(article, reactions[article.pk], lines[article.pk]) for article in page]
    return {"filters": filters, "page": page, "rows": rows, "is_archive": filters.is_archive}


def mentions(word: str) -> Q:
    """Articles with the word, or for which the #hashtag is recommended."""
    if word.startswith("#"):
        return Q(pk__in=recommending(tag_name(word)).values("article"))
    return Q(headline__icontains=word) | Q(summary__icontains=word)


def pair_mentions(word: str) -> Q:
    """Pairs or labels of the #hashtag, or of an article with the word."""
    if word.startswith("#"):
        return has_tag(tag_name(word))
    return Q(article__in=Article.objects.filter(mentions(word)))
