"""Hashtags that many more people are using than usual."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from statistics import median

from django.db import connection

# A judgment, not fitted: below these, chance alone lifts some tag every hour.
FEWEST_PEOPLE = 10
RISE = 3  # times the usual

HOUR = timedelta(hours=1)
# The earlier hours that show what is usual. The last is the same hour yesterday.
HOURS_BACK = (2, 3, 4, 6, 9, 12, 16, 20, 24)
FEWEST_HOURS = 2

# These bound the cost, however many posts are stored.
MOST_POSTS_READ = 50_000
MOST_TAGS = 300
MOST_USES_READ = 2_000  # of one tag in one hour

BUSIEST = """
    SELECT hashtag.id FROM (
        SELECT tag FROM (
            SELECT tags, person FROM ingestion_post
            WHERE NOT (tags = '{}') AND created_at > %(start)s AND created_at <= %(now)s
            AND weight > 0
            ORDER BY created_at DESC LIMIT %(most_posts)s
        ) AS latest, unnest(tags) AS tag
        GROUP BY tag HAVING count(*) > 1
        ORDER BY count(DISTINCT person) DESC, tag LIMIT %(most_tags)s
    ) AS busiest JOIN ingestion_hashtag AS hashtag ON hashtag.name = busiest.tag
"""
# An hour without any tagged post is a gap in collection, which says nothing of what is usual.
HEARD = """
    SELECT until FROM unnest(%s::timestamptz[]) AS until WHERE EXISTS (
        SELECT FROM ingestion_post
        WHERE NOT (tags = '{}') AND created_at > until - interval '1 hour' AND created_at <= until
    )
"""
# Where the cap cuts an hour short, the part that was read stands for the whole.
PEOPLE = """
    SELECT tag, until, (
        SELECT count(DISTINCT person) * CASE WHEN count(*) < %(most_uses)s THEN 1
            ELSE 3600 / greatest(extract(epoch FROM until - min(created_at)), 1) END
        FROM (
            SELECT person, created_at FROM ingestion_posttag
            WHERE hashtag_id = tag AND created_at > until - interval '1 hour'
            AND created_at <= until AND person IS NOT NULL
            ORDER BY created_at DESC LIMIT %(most_uses)s
        ) AS uses
    )::integer
    FROM unnest(%(tags)s::bigint[]) AS tag, unnest(%(hours)s::timestamptz[]) AS until
"""


@dataclass(frozen=True)
class Rise:
    hashtag_id: int
    people: int
    usual_people: float

    @property
    def multiple(self) -> float:
        return self.people / max(self.usual_people, 1)


def rising_tags(now: datetime) -> list[Rise]:
    """Steepest first. There are none until some hours have been collected to compare with."""
    with connection.cursor() as cursor:
        cursor.execute(HEARD, [[now - hours * HOUR for hours in HOURS_BACK]])
        earlier = [until for (until,) in cursor.fetchall()]
        if len(earlier) < FEWEST_HOURS:
            return []
        limits = {"most_posts": MOST_POSTS_READ, "most_tags": MOST_TAGS}
        cursor.execute(BUSIEST, {"start": now - HOUR, "now": now, **limits})
        busiest = [tag for (tag,) in cursor.fetchall()]
    current = _people(busiest, [now])
    busy = [tag for tag in busiest if current[tag, now] >= FEWEST_PEOPLE]
    before = _people(busy, earlier)
    yesterday = now - HOURS_BACK[-1] * HOUR  # so that a tag of every morning is not news
    rises = (
        Rise(
            tag,
            current[tag, now],
            max(median(before[tag, until] for until in earlier), before.get((tag, yesterday), 0)),
        )
        for tag in busy
    )
    return sorted((r for r in rises if r.multiple >= RISE), key=lambda r: -r.multiple)


def _people(tags: list[int], hours: list[datetime]) -> dict[tuple[int, datetime], int]:
    """For each tag, and each hour by its end."""
    with connection.cursor() as cursor:
        cursor.execute(PEOPLE, {"tags": tags, "hours": hours, "most_uses": MOST_USES_READ})
        return {(tag, until): people for tag, until, people in cursor.fetchall()}
