import secrets
from hashlib import sha256

from django.db import models


class Token(models.Model):
    """Lets an integration read the API. Only a digest is stored, so a token is seen only once."""

    name = models.CharField(max_length=100, help_text="What will use it, such as the CMS.")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField("created", auto_now_add=True)

    class Meta:
        verbose_name = "API token"
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def find(cls, secret: str) -> "Token | None":
        return cls.objects.filter(digest=_digest(secret)).first()

    def issue(self) -> str:
        """Save the token with a new secret, and return that."""
        secret = f"itk_{secrets.token_hex(24)}"
        self.digest = _digest(secret)
        self.save()
        return secret


def _digest(secret: str) -> str:
    # The secret is random and long, so a slow hash would add nothing.
    return sha256(secret.encode()).hexdigest()
