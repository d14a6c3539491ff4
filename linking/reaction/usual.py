"""Learning what is usual from the last week's readings."""

from datetime import datetime, timedelta

from django.db import connection, transaction

from linking.reaction.models import Usual
from linking.reaction.surging import AGES, Baseline, Rate

LEARNED_FROM = timedelta(days=7)
SETTLED_AFTER = timedelta(hours=1)  # so that a surge is not measured against itself
LEAST_COVERAGE = 0.5
# Stories above this share of their kind are cut down to it, so that hits do not become usual.
CUT_AT = 0.9

# A story counts once, however many articles it has, and one story alone teaches nothing.
LEARN = """
    WITH story AS (
        SELECT
            outlet_id, age, avg(bustle) AS bustle,
            sum(sharing) / sum(bustle) AS sharing, sum(discussing) / sum(bustle) AS discussing
        FROM linking_reading AS reading
        JOIN ingestion_article ON id = reading.article_id
        LEFT JOIN linking_membership USING (article_id)
        WHERE "end" > %(since)s AND "end" <= %(until)s AND age < %(ages)s
        AND coverage >= %(coverage)s AND bustle > 0 AND NOT is_sampled
        GROUP BY outlet_id, age, coalesce(story_id, -id)
    ), cap AS (
        SELECT
            outlet_id, age,
            (array_agg(sharing ORDER BY sharing))[1 + floor(%(cut)s * (count(*) - 1))] AS sharing,
            (array_agg(discussing ORDER BY discussing))[1 + floor(%(cut)s * (count(*) - 1))]
                AS discussing
        FROM story GROUP BY outlet_id, age
    )
    INSERT INTO linking_usual (outlet_id, age, stories, sharing, discussing)
    SELECT
        outlet_id, age, count(*) - 1,
        sum(least(story.sharing, cap.sharing) * bustle) / sum(bustle),
        sum(least(story.discussing, cap.discussing) * bustle) / sum(bustle)
    FROM story JOIN cap USING (outlet_id, age)
    GROUP BY GROUPING SETS ((outlet_id, age), (age))
"""


@transaction.atomic
def learn_the_usual(now: datetime) -> None:
    Usual.objects.all().delete()
    limits = {"ages": len(AGES), "coverage": LEAST_COVERAGE, "cut": CUT_AT}
    with connection.cursor() as cursor:
        cursor.execute(LEARN, {"since": now - LEARNED_FROM, "until": now - SETTLED_AFTER, **limits})


def baselines() -> tuple[Baseline, Baseline]:
    """For sharing, and for discussion."""
    rows = {(row.outlet_id, row.age): row for row in Usual.objects.all()}
    return (
        Baseline({key: Rate(row.stories, row.sharing) for key, row in rows.items()}),
        Baseline({key: Rate(row.stories, row.discussing) for key, row in rows.items()}),
    )
