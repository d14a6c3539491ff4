"""How much an author counts, from what their network says about them."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from ingestion.text.dates import parse_instant

# Either makes an ordinary account. More earns nothing: a celebrity is still one person.
ESTABLISHED_AGE = timedelta(days=30)
ESTABLISHED_FOLLOWERS = 30
LEAST_WEIGHT = 0.1


def author_weight(
    posted_at: datetime, joined: str | None, followers: int | None, *, is_bot: bool = False
) -> float:
    """0 for a declared bot, little for an account known to be both new and unfollowed, else 1."""
    if is_bot:
        return 0.0
    if joined and followers is not None:
        with suppress(ValueError):  # an odd date on the account is no reason to lose its post
            age = posted_at - parse_instant(joined, UTC)
            following = min(followers, ESTABLISHED_FOLLOWERS) / ESTABLISHED_FOLLOWERS
            return min(max(age / ESTABLISHED_AGE, following, LEAST_WEIGHT), 1.0)
    return 1.0
