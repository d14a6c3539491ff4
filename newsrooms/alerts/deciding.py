"""Deciding which surges are worth an alert. Alerts and a rule's preview both come from here."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

FIRST, GROWN, DEVELOPMENT = "first", "grown", "development"

# Articles that are found through the same posts are one conversation, whatever their stories.
SAME_POSTS = 0.3  # of the fewer
GROWTH = 3
FOLLOW_UP = 2  # times the people that the story's earlier articles still have
BETWEEN_ALERTS = timedelta(minutes=20)
LULL = timedelta(hours=1)  # after which a surge is a new one
LONG_LULL = timedelta(hours=12)  # after which it is a new development even without a new article
REMEMBERED = timedelta(days=3)  # from when a story last surged


@dataclass(frozen=True)
class Rise:
    """A surge that meets a rule."""

    article: int
    story: int
    kind: str
    people: int
    multiple: float
    current_from: datetime  # its article's
    post_ids: Sequence[int] = ()
    is_estimate: bool = False
    is_partial: bool = False


@dataclass
class Episode:
    """An alert, and what has been part of the same surge since."""

    raised_at: datetime
    last_surged_at: datetime
    people: int
    multiple: float
    is_muted: bool = False
    alert_id: int | None = None
    stories: set[int] = field(default_factory=set)
    articles: set[int] = field(default_factory=set)


@dataclass(frozen=True)
class Decision:
    rises: list[Rise]  # the one to lead with first
    episode: Episode
    occasion: str  # for a new alert; empty if they only join an earlier one


def decide(rises: Iterable[Rise], episodes: list[Episode], now: datetime) -> Iterator[Decision]:
    """For one rule at one moment. It brings `episodes` up to date as it goes."""
    for group in _conversations(rises):
        stories = {rise.story for rise in group}
        earlier = [
            episode
            for episode in episodes
            if episode.stories & stories and now - episode.last_surged_at < REMEMBERED
        ]
        occasion, lead = _occasion(group, earlier, now)
        if occasion:
            episode = Episode(now, now, max(rise.people for rise in group), lead.multiple)
            episodes.append(episode)
        else:
            episode = max(earlier, key=lambda one: (one.is_muted, one.raised_at))
        episode.last_surged_at = now
        episode.stories |= stories
        episode.articles.update(rise.article for rise in group)
        yield Decision(sorted(group, key=lambda rise: rise is not lead), episode, occasion)


def _occasion(group: Sequence[Rise], earlier: Sequence[Episode], now: datetime) -> tuple[str, Rise]:
    """Why there is a new alert, if there is, and the rise that is the news."""
    if not earlier:
        return FIRST, group[0]
    last = max(earlier, key=lambda episode: episode.raised_at)
    if any(episode.is_muted for episode in earlier) or now - last.raised_at < BETWEEN_ALERTS:
        return "", group[0]
    quiet_for = now - max(episode.last_surged_at for episode in earlier)
    known = {article for episode in earlier for article in episode.articles}
    has_new_article = any(rise.article not in known for rise in group)
    if quiet_for >= (LULL if has_new_article else LONG_LULL):
        return DEVELOPMENT, group[0]
    # An early flurry must not use up the alert for the real thing, hours later.
    if quiet_for >= LULL and group[0].multiple >= GROWTH * last.multiple:
        return GROWN, group[0]
    largest = max(group, key=lambda rise: rise.people)
    if now - last.raised_at >= LULL and _is_follow_up(largest, group, last):
        return DEVELOPMENT, largest
    return GROWN if largest.people >= GROWTH * last.people else "", largest


def _is_follow_up(rise: Rise, group: Sequence[Rise], last: Episode) -> bool:
    """A story that lingers has no lull, so a later article must stand out from the rest."""
    lingering = [one.people for one in group if one.current_from <= last.raised_at]
    bar = FOLLOW_UP * max(lingering) if lingering else last.people
    return rise.current_from > last.raised_at and rise.people >= bar


def _conversations(rises: Iterable[Rise]) -> list[list[Rise]]:
    """A link to our article is the surest news, so sharing leads; then the most people."""
    groups: list[list[Rise]] = []
    for rise in sorted(rises, key=lambda one: (one.kind != "sharing", -one.people, one.article)):
        related = [group for group in groups if any(_are_related(rise, other) for other in group)]
        if not related:
            groups.append([rise])
            continue
        first, *others = related
        first += [*(other for group in others for other in group), rise]
        groups = [group for group in groups if not any(group is other for other in others)]
    return groups


def _are_related(first: Rise, second: Rise) -> bool:
    shared = len(set(first.post_ids).intersection(second.post_ids))
    fewer = min(len(first.post_ids), len(second.post_ids))
    return first.story == second.story or 0 < SAME_POSTS * fewer <= shared
