"""Playing an archive through the live steps with a clock that steps, to see what would alert."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from django.core.management import call_command
from django.db.models import F, Max, Min

from ingestion.base.progress import progress_bar
from ingestion.base.sweeps import exhaust
from ingestion.models import Article, Post
from linking.archive import AFTERWARDS
from linking.reaction.surging import period_end
from linking.stories.grouping import group_due_articles
from newsrooms.alerts.models import Alert, Rule
from newsrooms.alerts.watching import watch


def replayed_alerts(step: timedelta) -> Iterator[Alert]:
    """Under the default rule, in a loaded archive. Nothing is ranked, so stories go by text."""
    call_command("migrate", "alerts", verbosity=0, skip_checks=True)
    Article.objects.update(first_seen_at=F("published_at"), rank_at=AFTERWARDS)
    posts = Post.objects.aggregate(first=Min("created_at"), last=Max("created_at"))
    Rule.objects.update(watching_since=posts["first"])
    published = sorted(set(Article.objects.values_list("published_at", flat=True)), reverse=True)
    now: datetime = period_end(max(posts["first"], published[-1]))
    with progress_bar("Replaying", max((posts["last"] - now) // step + 2, 0), " steps") as bar:
        while now <= posts["last"] + step:
            while published and published[-1] <= now:
                published.pop()
                exhaust(group_due_articles, now)
            yield from watch(now)
            now += step
            bar.update()
