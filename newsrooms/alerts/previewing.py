"""What a rule would have made of the last week's surges."""

from collections.abc import Collection
from datetime import datetime, timedelta
from math import ceil
from typing import NamedTuple

from ingestion.models import Article
from newsrooms.alerts.deciding import Episode, Rise, decide
from newsrooms.alerts.matching import Matches
from newsrooms.alerts.models import Rule

PREVIEWED = timedelta(days=7)
# Past this many, moments are passed over. A surge is a half hour's count, so it is in many of them.
MOST_SURGES = 5_000
LONGEST_STRIDE = 5  # moments, which are two minutes apart


class WouldHaveFired(NamedTuple):
    at: datetime
    article: Article
    rise: Rise


class Preview(NamedTuple):
    fired: list[WouldHaveFired]  # latest first
    is_estimate: bool


def preview(rule: Rule, outlets: Collection[int], now: datetime) -> Preview:
    matches = Matches(rule, outlets, now - PREVIEWED, now)
    stride = min(ceil(matches.surges.count() / MOST_SURGES), LONGEST_STRIDE)
    moments = matches.surges.values_list("at", flat=True).distinct()
    episodes: list[Episode] = []
    fired = []
    for at, rises in matches.by_moment(list(moments)[::stride] if stride > 1 else ()):
        # Only those that can matter, or each conversation would look through the whole week's.
        stories = {rise.story for rise in rises}
        related = [episode for episode in episodes if not stories.isdisjoint(episode.stories)]
        for decision in decide(rises, related, at):
            if decision.occasion:
                lead = decision.rises[0]
                episodes.append(decision.episode)
                fired.append(WouldHaveFired(at, matches.articles[lead.article], lead))
    return Preview(fired[::-1], is_estimate=stride > 1)
