"""A cursor names the last change that its holder has seen, by number and time.

Both are plain columns, so it outlives a dump and restore. The time tells it from another change
that took the same number after an older backup was restored.
"""

import re

from rest_framework.exceptions import APIException, ValidationError

from newsrooms.api.changes.models import Change
from newsrooms.api.pagination import BAD_CURSOR

LATEST = "latest"
BEGINNING = "0-0"  # given out while the log is empty
CURSOR = re.compile(r"([0-9]{1,18})-[0-9]{1,20}")


class CursorExpiredError(APIException):
    status_code = 410
    default_code = "cursor_expired"
    default_detail = (
        "The changes since this cursor are no longer known: it is too old, or newer than a backup "
        f"that was restored. Get a new one with cursor={LATEST}, then read the lists again."
    )


def cursor_at(change: Change | None) -> str:
    return f"{change.number}-{change.recorded_at:%Y%m%d%H%M%S%f}" if change else BEGINNING


def changes_after(cursor: str, most: int) -> list[Change]:
    if not (match := CURSOR.fullmatch(cursor)):
        raise ValidationError(BAD_CURSOR)
    # One query for the cursor's own change and the rest, so that none can expire in between.
    changes = list(Change.objects.filter(number__gte=int(match[1]))[: most + 1])
    if cursor == BEGINNING and (not changes or changes[0].number == 1):
        return changes[:most]
    if changes and cursor_at(changes[0]) == cursor:
        return changes[1:]
    raise CursorExpiredError
