"""The morning brief."""

from datetime import datetime, timedelta

from django.db.models import F, Max
from django.db.models.lookups import Exact
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date

from ingestion.models import Article, Source
from linking.stories.models import Lead
from newsrooms.alerts.links import public_link
from newsrooms.alerts.messages import Message
from newsrooms.alerts.models import Alert
from newsrooms.health import troubles

COVERED = timedelta(days=1)
MOST_ALERTS = 10
MOST_LISTED = 5


def brief_message(until: datetime) -> Message:
    day = (until - COVERED, until)
    sections = {
        # First, since it bears on all the rest, and a chat service may cut the end off.
        "trouble": ("Not working", _trouble(timezone.now())),
        "alerts": ("Alerts", _alerts(day)),
        "busiest": ("Our articles with most reaction", _busiest(day)),
        "missing": ("What we are missing", _missing()),
    }
    paragraphs = [
        "\n".join([f"{heading}:", *(f"• {line}" for line in lines)])
        for heading, lines in sections.values()
        if lines
    ]
    return Message(
        "brief.ready",
        f"Morning brief, {format_date(timezone.localtime(until), 'l j F')}",
        paragraphs or ["Nothing took off in the last day."],
        public_link(reverse("admin:index")),
        {"until": until.isoformat(), **{name: lines for name, (_, lines) in sections.items()}},
    )


def _alerts(day: tuple[datetime, datetime]) -> list[str]:
    """First those that were held back. One that several rules raised is listed once."""
    alerts = Alert.objects.filter(raised_at__range=day, is_muted=False)
    in_order = alerts.exclude(held=Alert.Held.UNDER_WAY).order_by(Exact(F("held"), ""), "-people")
    links: dict[str, str] = {}
    for alert in in_order.select_related("article__outlet").defer("article__body"):
        at = format_date(timezone.localtime(alert.raised_at), "H:i")
        links.setdefault(f"{at} {alert} ({alert.figures})", public_link(alert.get_absolute_url()))
    lines = [f"{line} {link}" for line, link in links.items()]
    more = len(lines) - MOST_ALERTS
    return [*lines[:MOST_ALERTS], *([f"and {more} more, in the inbox"] if more > 0 else [])]


def _busiest(day: tuple[datetime, datetime]) -> list[str]:
    ours = Article.objects.filter(outlet__is_ours=True, readings__end__range=day)
    peaks = ours.values("id", "headline").annotate(
        sharing=Max("readings__sharing"), discussing=Max("readings__discussing")
    )
    busiest = peaks.alias(both=F("sharing") + F("discussing")).filter(both__gt=0).order_by("-both")
    return [
        f"{row['headline']} (at most {row['sharing']:,} sharing and {row['discussing']:,} "
        "discussing in half an hour)"
        for row in busiest[:MOST_LISTED]
    ]


def _missing() -> list[str]:
    leads = Lead.objects.filter(dismissed_at=None).select_related("hashtag", "story")
    return [
        f"{lead} ({lead.people:,} people in an hour)"
        if lead.hashtag
        else f"{lead} (a rival's story)"
        for lead in leads.order_by("-people", "-nearness")[:MOST_LISTED]
    ]


def _trouble(now: datetime) -> list[str]:
    """So that a quiet brief is never a broken one in disguise."""
    unheard = [] if Source.objects.filter(is_active=True) else ["No source is collecting posts."]
    return [*unheard, *troubles(now)]
