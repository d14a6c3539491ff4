"""The step that turns this moment's surges into alerts."""

from collections.abc import Collection
from datetime import datetime, time, timedelta

from django.db import transaction
from django.utils import timezone

from ingestion.base.locks import lock_for_transaction
from ingestion.models import Article, Post
from ingestion.posts.citing import cite
from linking.reaction.highlights import best_post_ids
from newsrooms.alerts.deciding import REMEMBERED, Decision, Episode, Rise, decide
from newsrooms.alerts.matching import rises_meeting, story_key
from newsrooms.alerts.models import Alert, Rule
from newsrooms.alerts.outbox import queue_alert

POSTS_CITED = 3
# A surge this soon before a rule was made is under way, and the rule's preview showed it.
UNDER_WAY = timedelta(minutes=30)
UNDER_WAY_IGNORED_FOR = timedelta(hours=6)


def raise_alerts(now: datetime) -> list[Alert]:
    """From the surges of exactly this moment, so an alert is never stale. Safe to repeat."""
    raised = []
    for rule in Rule.objects.filter(is_active=True).prefetch_related("outlets"):
        outlets = [outlet.pk for outlet in rule.outlets.all()]
        for _, rises in rises_meeting(rule, outlets, now, now):
            with transaction.atomic():
                lock_for_transaction("alerts")
                old = _under_way(rule, outlets, now)
                news = [rise for rise in rises if rise.story not in old]
                for decision in decide(news, _episodes(rule, now), now):
                    if decision.occasion:
                        raised.append(_raise(rule, decision, now))
                    _note(decision, now)
    return raised


def _under_way(rule: Rule, outlets: Collection[int], now: datetime) -> set[int]:
    since = rule.watching_since
    if not since <= now < since + UNDER_WAY_IGNORED_FOR:
        return set()
    before = rises_meeting(rule, outlets, since - UNDER_WAY, since - timedelta.resolution)
    return {rise.story for _, rises in before for rise in rises}


def _episodes(rule: Rule, now: datetime) -> list[Episode]:
    """With the stories that their articles are in now, so that a merge or a split counts."""
    alerts = rule.alerts.filter(last_surged_at__gt=now - REMEMBERED)
    episodes = {
        alert.pk: Episode(
            alert.raised_at, alert.last_surged_at, alert.people, alert.is_muted, alert.pk
        )
        for alert in alerts
    }
    members = Article.objects.filter(alerts__in=episodes)
    for alert, article, story in members.values_list("alerts", "id", "membership__story"):
        episodes[alert].stories.add(story_key(article, story))
        episodes[alert].articles.add(article)
    return list(episodes.values())


def _raise(rule: Rule, decision: Decision, now: datetime) -> Alert:
    lead = decision.rises[0]
    alert = Alert.objects.create(
        rule=rule,
        kind=lead.kind,
        occasion=decision.occasion,
        article_id=lead.article,
        raised_at=now,
        last_surged_at=now,
        people=lead.people,
        multiple=lead.multiple,
        is_estimate=lead.is_estimate,
        is_partial=lead.is_partial,
        post_ids=_examples(lead),
        held=_why_held(rule, now),
    )
    decision.episode.alert_id = alert.pk
    cite(alert.post_ids, f"alert {alert.pk}", now)
    queue_alert(alert, now)
    return alert


def _note(decision: Decision, now: datetime) -> None:
    alert = Alert.objects.filter(pk=decision.episode.alert_id or 0)
    alert.update(last_surged_at=now)
    alert.get().articles.add(*{rise.article for rise in decision.rises})


def _examples(lead: Rise) -> list[int]:
    fit = Post.objects.filter(id__in=lead.post_ids, is_sensitive=False).values_list("id", flat=True)
    return best_post_ids(Article.objects.get(pk=lead.article), list(fit), POSTS_CITED)


def _why_held(rule: Rule, now: datetime) -> str:
    if rule.is_quiet(now):
        return Alert.Held.QUIET
    today = timezone.make_aware(datetime.combine(timezone.localdate(now), time()))
    sent = rule.alerts.filter(raised_at__gte=today, held="").count()
    return Alert.Held.CAP if sent >= rule.daily_cap else ""
