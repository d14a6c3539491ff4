from django.db import models

from ingestion.models import Article


class Record(models.Model):
    """What an evaluation needs to know of a settled article, kept because its posts expire.

    It has every candidate, since a baseline's first three depend on the unlabelled ones too.
    """

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="record")
    view = models.JSONField()
    view_without_links = models.JSONField(
        null=True, help_text="Null if no tagged post linked to it."
    )

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Record of article {self.article_id}"


class Recording(models.Model):
    """An article whose record is yet to be made."""

    article = models.OneToOneField(Article, models.CASCADE, primary_key=True, related_name="+")
    record_at = models.DateTimeField(null=True, help_text="Null once done or set aside.")

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Recording of article {self.article_id}"
