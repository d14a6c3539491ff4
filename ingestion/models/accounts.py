import re

from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q

from ingestion.sources import NETWORK_NAMES
from ingestion.sources.bluesky.posts import HANDLE_OR_DID
from ingestion.sources.deliveries import Standing

# A handle, alone or in the address of its profile.
HANDLES = {
    "x": r"(?:https?://(?:www\.)?(?:x|twitter)\.com/|@)?(?P<name>\w{1,15})",
    "bluesky": rf"(?:https?://bsky\.app/profile/|@)?(?P<name>{HANDLE_OR_DID.pattern})",
    "mastodon": r"(?:https?://(?P<server>[\w.-]+)(?::\d+)?/)?@?(?P<name>[\w.-]+(?:@[\w.-]+)?)",
}
ANY_HANDLE = r"@?(?P<name>[^\s/@][^\s/]*)"  # for a network that has no pattern above
EXAMPLES = {"bluesky": "example.bsky.social", "mastodon": "@news@example.social"}


class Account(models.Model):
    """What a network has said about an author. Most authors have no row."""

    pk = models.CompositePrimaryKey("network", "author_id")
    network = models.CharField(max_length=20, choices=NETWORK_NAMES)
    author_id = models.TextField()
    handle = models.TextField(db_default="")
    is_bot = models.BooleanField(db_default=False)
    standing = models.CharField(max_length=20, db_default=Standing.ACTIVE.value)
    standing_at = models.DateTimeField(null=True)
    look_up_at = models.DateTimeField(null=True)
    looked_up_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["network", "look_up_at"],
                name="accounts_to_look_up",
                condition=Q(look_up_at__isnull=False),
            )
        ]

    def __str__(self) -> str:
        return self.handle or self.author_id


class ListedAccount(models.Model):
    """An account whose posts are kept, but never count as people or as evidence."""

    class Reason(models.TextChoices):
        OURS = "ours", "The newsroom's own"
        BLOCKED = "blocked", "Blocked"

    network = models.CharField(max_length=20, choices=NETWORK_NAMES)
    handle = models.CharField(max_length=300, help_text="Or the address of its profile.")
    reason = models.CharField(max_length=20, choices=Reason, default=Reason.OURS)
    # Streams name an author by id alone.
    author_id = models.TextField("id on its network", blank=True, editable=False, db_index=True)
    looked_up_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        ordering = ["network", "handle"]
        constraints = [
            models.UniqueConstraint(
                fields=["network", "handle"],
                name="each_account_listed_once",
                violation_error_message="That account is listed already.",
            )
        ]

    def __str__(self) -> str:
        return f"@{self.handle}"

    def clean(self) -> None:
        if not (self.network and self.handle):
            return
        pattern = HANDLES.get(self.network, ANY_HANDLE)
        found = re.fullmatch(pattern + r"/?(?:\?.*)?", self.handle.strip().lower())
        name = found["name"] if found else ""
        if found and self.network == "mastodon" and "@" not in name:
            name = found["server"] and f"{name}@{found['server']}"
        if not name:
            example = EXAMPLES.get(self.network, "@example")
            raise ValidationError({"handle": f"Enter a handle like {example}."})
        self.handle = name
