"""The step that keeps a reading for each half hour. It raises nothing, however old its posts."""

from datetime import datetime, timedelta
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, Max, Min, OuterRef

from ingestion.base.leases import claim
from ingestion.models import Article
from ingestion.timing import CURRENT_FOR
from linking.lookout import newest_post_id
from linking.reaction.counting import Tally, count_people
from linking.reaction.models import Bookmark, Period, Reading
from linking.reaction.surging import SPAN, period_end

MEASURED_AGAIN_AFTER = timedelta(minutes=5)  # late posts trickle in, and are taken together

NOTE_PERIODS = """
    INSERT INTO linking_period AS period ("end", measure_at)
    SELECT "end", "end" FROM (
        SELECT date_bin(%(span)s, created_at - interval '1 microsecond', 'epoch') + %(span)s
        FROM ingestion_post WHERE id > %(after)s AND id <= %(newest)s
        UNION SELECT %(current)s
    ) AS touched ("end")
    ON CONFLICT ("end") DO UPDATE SET measure_at = %(again)s WHERE period.measure_at IS NULL
"""


@transaction.atomic
def note_what_is_new(now: datetime) -> bool:
    """Make due the periods that new posts or articles fall in. Says whether there are any."""
    bookmark = Bookmark.objects.select_for_update().get_or_create(pk=1)[0]
    newest, again = newest_post_id(), now + MEASURED_AGAIN_AFTER
    marks: dict[str, Any] = {
        "span": SPAN,
        "after": bookmark.last_post_id,
        "newest": newest,
        "again": again,
    }
    with connection.cursor() as cursor:
        cursor.execute(NOTE_PERIODS, {"current": period_end(now + timedelta.resolution), **marks})

    new = Article.objects.filter(id__gt=bookmark.last_article_id)
    if waiting := new.exclude(extract_keywords_at=None).aggregate(id=Min("id"))["id"]:
        new = new.filter(id__lt=waiting)
    bounds = new.aggregate(id=Max("id"), first=Min("published_at"), last=Max("published_at"))
    if bounds["id"]:
        their_days = (bounds["first"], bounds["last"] + CURRENT_FOR + SPAN)
        its_day = (OuterRef("end") - (CURRENT_FOR + SPAN), OuterRef("end"))
        touched = Period.objects.filter(Exists(new.filter(published_at__range=its_day)))
        touched.filter(end__range=their_days, measure_at=None).update(measure_at=now)

    is_new = newest != bookmark.last_post_id or bool(bounds["id"])
    Bookmark.objects.update(
        last_post_id=newest, last_article_id=bounds["id"] or bookmark.last_article_id
    )
    return is_new


def measure_due_periods(now: datetime) -> int:
    """Measure the latest one that is due. Returns 1 if there was one."""
    leases = claim(Period.objects.order_by("-end"), "measure_at", now, 1)
    for lease in leases:
        with lease.logging_failure() as period:
            everybody, coverage, tallies = count_people(period.end)
            with transaction.atomic():
                if everybody >= (period.people or 0):  # or else its posts have begun to expire
                    Reading.objects.filter(end=period.end).delete()
                    Period.objects.filter(pk=period.pk).update(
                        people=everybody, coverage=coverage.share, is_partial=coverage.is_partial
                    )
                Reading.objects.bulk_create(map(_reading, tallies), ignore_conflicts=True)
                lease.finish()
    return len(leases)


def _reading(tally: Tally) -> Reading:
    return Reading(
        **tally.counts(),
        age=tally.age,
        bustle=tally.bustle,
        coverage=tally.coverage.share,
        listened=min(max((tally.end - tally.listened_from) / SPAN, 0), 1),
        is_sampled=tally.is_sampled,
    )
