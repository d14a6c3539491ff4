"""Adding or changing a source, from the admin or the command line."""

from ingestion.models import Source

SETTINGS = [
    *("network", "url", "token", "is_active", "profiles_url"),
    *("daily_post_limit", "post_price", "search_only"),
]


def save_source(source: Source) -> None:
    """Save its settings, and have the collector try it afresh, even after a refusal."""
    source.state, source.last_error, source.last_error_at = Source.State.STARTING, "", None
    saved = Source.objects.filter(pk=source.pk).first()
    if saved is None:
        source.save()
        return
    # Not the whole row: the collector may have moved its cursor and its spending meanwhile.
    changed = [*SETTINGS, "edited_at", "state", "last_error", "last_error_at"]
    if (saved.network, saved.url) != (source.network, source.url):
        source.cursor = ""  # it was the other server's
        changed.append("cursor")
    if saved.daily_post_limit != source.daily_post_limit:
        source.spent_until = None  # it was at the other pace
        changed.append("spent_until")
    source.save(update_fields=changed)
