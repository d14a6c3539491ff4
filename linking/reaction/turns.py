"""One turn of measuring, as the live task and a replay both take it."""

import time
from datetime import datetime, timedelta

from linking.reaction.measuring import measure_now
from linking.reaction.models import Bookmark, Surge
from linking.reaction.periods import measure_due_periods, note_what_is_new
from linking.reaction.surging import EPOCH
from linking.reaction.usual import learn_the_usual

BACKLOG_SECONDS = 10  # of each turn, after an import or an outage
# It rests this many times as long as it worked, so that a busy stream cannot make it hog a core.
REST_FOR_WORK = 10
# Even with nothing new, posts leave the moving half hour.
LONGEST_REST = timedelta(minutes=1)
# For rules' previews.
SURGES_KEPT = timedelta(days=8)
SURGES_KEPT_EVERY = timedelta(minutes=2)


def take_turn(now: datetime) -> list[Surge]:
    """Bring the readings up to date, and give the surges of this moment if it was measured."""
    bookmark = Bookmark.objects.get_or_create(pk=1)[0]
    if bookmark.rest_until and now < bookmark.rest_until:
        return []
    has_news = note_what_is_new(now)

    measured, deadline = 0, time.monotonic() + BACKLOG_SECONDS
    while time.monotonic() < deadline and measure_due_periods(now):
        measured += 1
    if measured:
        learn_the_usual(now)
        Surge.objects.filter(at__lt=now - SURGES_KEPT).delete()
    elif not has_news and bookmark.measured_at and now - bookmark.measured_at < LONGEST_REST:
        return []

    Surge.objects.filter(at__gte=now - (now - EPOCH) % SURGES_KEPT_EVERY, at__lte=now).delete()
    started = time.monotonic()
    surges = measure_now(now)
    rest = min(timedelta(seconds=time.monotonic() - started) * REST_FOR_WORK, LONGEST_REST)
    Bookmark.objects.update(measured_at=now, rest_until=now + rest)
    return surges
