"""How many people ordinarily post at this time, which bounds how far the usual may move.

Otherwise a cup final would hide every other surge, and a source's stopping would look like one.
"""

import math
from datetime import datetime, timedelta
from statistics import median

from django.db.models import Max

from ingestion.collecting.coverage import WHOLE
from ingestion.models import Source
from linking.reaction.models import Period
from linking.reaction.surging import period_end
from linking.reaction.usual import LEARNED_FROM

LEEWAY = 1.5
LATEST_PERIODS = 6


def bustle_bounds(end: datetime) -> tuple[float, float]:
    """The least and the most. What came before the newest source says nothing of the present."""
    periods = Period.objects.filter(people__gt=0, end__range=(end - LEARNED_FROM, end))
    if newest := Source.objects.filter(heard_from__lt=end).aggregate(at=Max("heard_from"))["at"]:
        periods = periods.filter(end__gt=newest)
    people = periods.exclude(end=end).values_list("people", flat=True)
    same_time = [period_end(end) - timedelta(days=back + 1) for back in range(LEARNED_FROM.days)]
    if earlier_days := list(filter(None, people.filter(end__in=same_time, coverage__gte=WHOLE))):
        return median(earlier_days) / LEEWAY, median(earlier_days) * LEEWAY
    # On the first day a rise may be the morning's, so only a fall is bounded.
    latest = list(filter(None, people.filter(is_partial=False).order_by("-end")[:LATEST_PERIODS]))
    return median(latest or [0]) / LEEWAY, math.inf
