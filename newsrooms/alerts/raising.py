"""The step that turns this moment's surges into alerts."""

from collections.abc import Collection
from datetime import datetime, time, timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from ingestion.base.locks import lock_for_transaction
from ingestion.collecting.coverage import coverage_of
from ingestion.models import Article, Post
from ingestion.posts.citing import cite
from linking.reaction.highlights import best_post_ids
from linking.stories.models import story_key
from newsrooms.alerts.deciding import FIRST, LULL, REMEMBERED, Decision, Episode, Rise, decide
from newsrooms.alerts.matching import Matches
from newsrooms.alerts.models import Alert, Rule
from newsrooms.alerts.outbox import queue_alert

POSTS_CITED = 3
# A surge this soon before a rule was made is under way, and the rule's preview showed it.
UNDER_WAY = timedelta(minutes=30)


def raise_alerts(now: datetime) -> list[Alert]:
    """From the surges of exactly this moment, so an alert is never stale. Safe to repeat."""
    raised = []
    for rule in Rule.objects.filter(is_active=True).prefetch_related("outlets"):
        outlets = [outlet.pk for outlet in rule.outlets.all()]
        for _, rises in Matches(rule, outlets, now, now).by_moment():
            with transaction.atomic():
                lock_for_transaction("alerts")
                old = _under_way(rule, outlets, now)
                for decision in decide(rises, _episodes(rule, now), now):
                    if decision.occasion:
                        is_old = decision.occasion == FIRST and bool(old & decision.episode.stories)
                        raised.append(_raise(rule, decision, now, is_old=is_old))
                    _note(decision, now)
    return [alert for alert in raised if alert.held != Alert.Held.UNDER_WAY]


def _under_way(rule: Rule, outlets: Collection[int], now: datetime) -> set[int]:
    since = rule.watching_since
    if not since <= now < since + UNDER_WAY:
        return set()
    before = Matches(rule, outlets, since - UNDER_WAY, since - timedelta.resolution)
    return {rise.story for _, rises in before.by_moment() for rise in rises}


def _episodes(rule: Rule, now: datetime) -> list[Episode]:
    """With the stories that their articles are in now, so that a merge or a split counts."""
    alerts = rule.alerts.filter(last_surged_at__gt=now - REMEMBERED)
    episodes = {
        alert.pk: Episode(
            alert.raised_at,
            _still_since(alert, now),
            max(alert.most_people, alert.people),
            alert.multiple,
            alert.is_muted,
            alert.pk,
        )
        for alert in alerts
    }
    members = Article.objects.filter(alerts__in=episodes)
    for alert, article, story in members.values_list("alerts", "id", "membership__story"):
        episodes[alert].stories.add(story_key(article, story))
        episodes[alert].articles.add(article)
    return list(episodes.values())


def _still_since(alert: Alert, now: datetime) -> datetime:
    """Time in which nothing was collected is no lull."""
    if (quiet_for := now - alert.last_surged_at) < LULL:
        return alert.last_surged_at
    return now - quiet_for * coverage_of(alert.last_surged_at, now).share


def _raise(rule: Rule, decision: Decision, now: datetime, *, is_old: bool) -> Alert:
    """One that is no news is kept all the same, so that its growth can be told."""
    lead = decision.rises[0]
    alert = Alert.objects.create(
        rule=rule,
        kind=lead.kind,
        occasion=decision.occasion,
        article_id=lead.article,
        raised_at=now,
        last_surged_at=now,
        people=lead.people,
        most_people=decision.episode.people,
        multiple=lead.multiple,
        is_estimate=lead.is_estimate,
        is_partial=lead.is_partial,
        post_ids=_examples(lead),
        held=Alert.Held.UNDER_WAY if is_old else _why_held(rule, now),
        acknowledged_at=now if is_old else None,
    )
    decision.episode.alert_id = alert.pk
    cite(alert.post_ids, f"alert {alert.pk}", now)
    alert.articles.add(*decision.episode.articles)
    queue_alert(alert, now)
    return alert


def _note(decision: Decision, now: datetime) -> None:
    alert = Alert.objects.filter(pk=decision.episode.alert_id or 0)
    alert.update(last_surged_at=now)
    alert.get().articles.add(*{rise.article for rise in decision.rises})


def _examples(lead: Rise) -> list[int]:
    reposts = Post.objects.filter(id__in=lead.post_ids).exclude(repost_of="")
    wanted = Q(id__in=lead.post_ids)
    for network, original in set(reposts.values_list("network", "repost_of")):
        wanted |= Q(network=network, external_id=original)
    fit = Post.objects.filter(wanted, is_sensitive=False).values_list("id", flat=True)
    return best_post_ids(Article.objects.get(pk=lead.article), list(fit), POSTS_CITED)


def _why_held(rule: Rule, now: datetime) -> str:
    if rule.is_quiet(now):
        return Alert.Held.QUIET
    today = timezone.make_aware(datetime.combine(timezone.localdate(now), time()))
    sent = rule.alerts.filter(raised_at__gte=today, held="").count()
    return Alert.Held.CAP if sent >= rule.daily_cap else ""
