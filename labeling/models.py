from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from ingestion.models import Article, Hashtag
from labeling.choices import Grade, Origin, Queue
from labeling.evaluation import models as evaluation_models  # noqa: F401 (so Django finds them)

__all__ = ["Gathering", "Grade", "Label", "Offer", "Origin", "Queue", "WithSnapshot"]


class WithSnapshot(models.Model):
    """A pair as it was when someone saw it."""

    # The first four are empty if the ranker had not scored it.
    features = models.JSONField(default=dict, blank=True)
    ranker = models.CharField(max_length=50, blank=True)
    features_version = models.PositiveSmallIntegerField(null=True, blank=True)
    shipped_score = models.FloatField(null=True, blank=True)
    example_ids = ArrayField(models.BigIntegerField(), default=list, blank=True)

    class Meta:
        abstract = True


class Label(WithSnapshot):
    """One judgment of a hashtag for an article. It outlives the pair that it was given on."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="labels", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="labels")
    grade = models.PositiveSmallIntegerField(choices=Grade)
    origin = models.CharField(max_length=20, choices=Origin)
    # A name, because it must outlive the account, and imported labelers have none.
    who = models.CharField(max_length=150, blank=True)
    given_at = models.DateTimeField("given")
    queue = models.CharField(max_length=20, choices=Queue, blank=True)

    class Meta:
        ordering = ["-given_at", "-id"]
        constraints = [
            models.UniqueConstraint(
                fields=["article", "hashtag", "origin", "who"], name="each_label_once"
            ),
            models.CheckConstraint(condition=Q(grade__lte=2), name="known_grade"),
        ]
        indexes = [
            models.Index(fields=["-given_at", "-id"], name="latest_labels"),
            models.Index(fields=["who", "-given_at"], name="labels_of_person"),
        ]

    def __str__(self) -> str:
        return f"{self.hashtag} for {self.article}"

    @property
    def is_relevant(self) -> bool:
        return self.grade > Grade.IRRELEVANT


class Offer(WithSnapshot):
    """A pair on someone's screen. Its snapshot waits here, because the page may not hold it."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    hashtag = models.ForeignKey(Hashtag, models.CASCADE, related_name="+")
    who = models.CharField(max_length=150)
    queue = models.CharField(max_length=20, choices=Queue)
    offered_at = models.DateTimeField(db_index=True)
    is_skipped = models.BooleanField(default=False)

    class Meta:
        default_permissions = ()
        constraints = [
            models.UniqueConstraint(
                fields=["who", "queue", "article", "hashtag"], name="each_offer_once"
            )
        ]

    def __str__(self) -> str:
        return f"Hashtag {self.hashtag_id} for article {self.article_id}, offered to {self.who}"


class Gathering(models.Model):
    """Says which ranking of an article its labels have been brought up to date with."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="gathering"
    )
    ranked_at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Gathering of labels for article {self.article_id}"
