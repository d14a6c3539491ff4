from django.db import models


class Subject(models.TextChoices):
    ARTICLE = "article"
    STORY = "story"
    HASHTAG = "hashtag"


class Touch(models.Model):
    """Something may have changed. Nothing here is unique, so no writer waits for another."""

    subject = models.CharField(max_length=10, choices=Subject)
    subject_id = models.BigIntegerField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Touch of {self.subject} {self.subject_id}"


class Change(models.Model):
    class Type(models.TextChoices):
        ARTICLE_CHANGED = "article.changed", "It is new, or its fields, story or hashtags changed"
        ARTICLE_DELETED = "article.deleted", "It was deleted"
        STORY_CHANGED = "story.changed", "It is new, or its name, size or dates changed"
        STORY_MERGED = "story.merged", "Its articles are now in the story `merged_into`"
        STORY_DELETED = "story.deleted", "It has no articles left"
        HASHTAG_RESPELLED = "hashtag.respelled", "Every article now has it with this `spelling`"

    number = models.BigIntegerField(primary_key=True)
    recorded_at = models.DateTimeField(db_index=True)
    type = models.CharField(max_length=20, choices=Type)
    subject_id = models.BigIntegerField()
    # As it was then. Were it read afresh, a follower could be shown a state that is undone before
    # it is recorded, and would never hear of the undoing.
    state = models.JSONField()

    class Meta:
        default_permissions = ()
        ordering = ["number"]

    def __str__(self) -> str:
        return f"{self.type} {self.subject_id}"


class Fingerprint(models.Model):
    """A digest of the last change to each subject, which outlives the change."""

    pk = models.CompositePrimaryKey("subject", "subject_id")
    subject = models.CharField(max_length=10, choices=Subject)
    subject_id = models.BigIntegerField()
    digest = models.CharField(max_length=64)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Fingerprint of {self.subject} {self.subject_id}"
