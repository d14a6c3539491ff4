import secrets
from hashlib import sha256

from django.db import models

from newsrooms.api.changes import models as change_models  # noqa: F401 (so Django finds them)


class Token(models.Model):
    """Lets an integration use the API. Only a digest is stored, so a token is seen only once."""

    name = models.CharField(max_length=100, help_text="What will use it, such as the CMS.")
    can_write = models.BooleanField(
        "may push articles",
        default=False,
        help_text="Without this, it can only read and ask for a draft's hashtags.",
    )
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)
    revoked_at = models.DateTimeField("revoked", null=True, editable=False)
    last_used_at = models.DateTimeField("last used", null=True, editable=False)
    # In the clock's minute of `last_used_at`.
    calls = models.PositiveIntegerField(default=0, editable=False)

    class Meta:
        verbose_name = "API token"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def find(cls, secret: str) -> Token | None:
        return cls.objects.filter(digest=_digest(secret), revoked_at=None).first()

    def issue(self) -> str:
        """Save the token with a new secret, and return that."""
        secret = f"itk_{secrets.token_hex(24)}"
        self.digest = _digest(secret)
        self.save()
        return secret


def _digest(secret: str) -> str:
    # The secret is random and long, so a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()
