"""What a delivery says. It is worked out at each attempt, so a deleted post is gone from it."""

from dataclasses import replace
from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.dateformat import format as format_date

from newsrooms.alerts.brief import brief_message
from newsrooms.alerts.links import public_link
from newsrooms.alerts.messages import Message
from newsrooms.alerts.models import Delivery, Incident
from newsrooms.alerts.notices import FEEDS
from newsrooms.alerts.wording import alert_message

LATE_AFTER = timedelta(minutes=15)


def message_of(delivery: Delivery, now: datetime) -> Message:
    if delivery.alert:
        message = alert_message(delivery.alert)
        if now - delivery.first_due_at < LATE_AFTER:
            return message
        late = f"Sent late: this alert is from {_moment(delivery.first_due_at)}."
        return replace(message, paragraphs=[late, *message.paragraphs])
    if delivery.incident:
        return _notice(delivery.incident, delivery.kind == Delivery.Kind.RECOVERY)
    if delivery.kind == Delivery.Kind.BRIEF:
        return brief_message(delivery.first_due_at)
    text = f"The channel “{delivery.channel}” works."
    link = public_link(reverse("admin:index"))
    return Message("channel.test", "A test from In The Know", [text], link, {})


def _notice(incident: Incident, is_recovery: bool) -> Message:
    page = "feed" if incident.subject == FEEDS else "source"
    link = public_link(reverse(f"admin:ingestion_{page}_changelist"))
    since = _moment(incident.started_at)
    data = {
        "incident": incident.pk,
        "name": incident.name,
        "cause": incident.cause,
        "started_at": incident.started_at,
        "ended_at": incident.ended_at,
    }
    if is_recovery and incident.ended_at:
        text = f"The silence lasted from {since} to {_moment(incident.ended_at)}."
        return Message("silence.ended", f"Working again: {incident.name}", [text], link, data)
    paragraphs = [incident.cause, f"First noticed at {since}. Alerts may be missed meanwhile."]
    return Message("silence.started", f"Gone silent: {incident.name}", paragraphs, link, data)


def _moment(at: datetime) -> str:
    return format_date(timezone.localtime(at), r"H:i \o\n j F")
