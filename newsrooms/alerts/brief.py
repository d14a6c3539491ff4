"""The morning brief."""

from datetime import datetime, timedelta

from django.db.models import F, Max
from django.db.models.lookups import Exact
from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date

from ingestion.models import Source
from linking.reaction.models import Reaction, Reading
from linking.reaction.surging import SPAN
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
    """The half hour that is still running counts too, since an alert may have come from it."""
    start, end = day
    peaks: dict[tuple[int, str], tuple[int, int]] = {}
    for counts in (
        Reading.objects.filter(end__range=day),
        Reaction.objects.filter(end__range=(start, end + SPAN)),
    ):
        ours = counts.filter(article__outlet__is_ours=True).exclude(sharing=0, discussing=0)
        rows = ours.values_list("article", "article__headline").order_by("article_id")
        for id, headline, sharing, discussing in rows.annotate(Max("sharing"), Max("discussing")):
            shared, discussed = peaks.get((id, headline), (0, 0))
            peaks[id, headline] = max(shared, sharing), max(discussed, discussing)
    busiest = sorted(peaks.items(), key=lambda peak: -sum(peak[1]))
    return [
        f"{headline} (at its peak, {sharing:,} sharing and {discussing:,} discussing "
        "in half an hour)"
        for (_, headline), (sharing, discussing) in busiest[:MOST_LISTED]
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
