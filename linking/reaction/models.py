from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q

from ingestion.models import Article, Outlet
from linking.reaction.surging import is_unusual


class Period(models.Model):
    """Half an hour of the stream. One that has no row was not collected."""

    end = models.DateTimeField(primary_key=True)
    measure_at = models.DateTimeField(null=True)
    people = models.PositiveIntegerField(
        null=True, help_text="On any subject. Null until measured."
    )
    coverage = models.FloatField(db_default=0, help_text="By the source that heard most of it.")
    is_partial = models.BooleanField(db_default=True, help_text="Some source missed some of it.")

    class Meta:
        indexes = [
            models.Index(
                fields=["measure_at"], name="measure_at", condition=Q(measure_at__isnull=False)
            )
        ]

    def __str__(self) -> str:
        return f"The half hour to {self.end}"


class Bookmark(models.Model):
    """The one row that says how far measuring has read."""

    last_post_id = models.BigIntegerField(default=0)
    last_article_id = models.BigIntegerField(default=0)
    measured_at = models.DateTimeField(null=True)
    rest_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Read to post {self.last_post_id}"


class Counts(models.Model):
    """An article's distinct people in the half hour to `end`."""

    end = models.DateTimeField(db_index=True)
    sharing = models.PositiveIntegerField(help_text="People who linked to it, or reposted a link.")
    discussing = models.PositiveIntegerField(help_text="People who wrote on its subject.")
    reposts = models.PositiveIntegerField()
    is_estimate = models.BooleanField(help_text="`discussing` is from a sample.")
    is_partial = models.BooleanField(help_text="Some posts were not collected.")
    # Ids, so that a deleted post leaves nothing of itself here.
    post_ids = ArrayField(models.BigIntegerField(), default=list)

    class Meta:
        abstract = True


class Reading(Counts):
    """For one period."""

    pk = models.CompositePrimaryKey("article", "end")
    article = models.ForeignKey(Article, models.CASCADE, related_name="readings", db_index=False)
    age = models.PositiveSmallIntegerField(help_text="The number of the article's band of age.")
    bustle = models.FloatField(help_text="How many people were posting on other things.")
    coverage = models.FloatField(help_text="The share of the period that was collected.")
    listened = models.FloatField(
        default=1, help_text="The share in which its phrases were matched."
    )
    is_sampled = models.BooleanField(db_default=False)

    class Meta:
        ordering = ["end"]

    def __str__(self) -> str:
        return f"Reaction to article {self.article_id} up to {self.end}"


class Reaction(Counts):
    """For the latest half hour, which moves with the clock."""

    class Trend(models.TextChoices):
        RISING = "rising", "Rising"
        STEADY = "steady", "Steady"
        FALLING = "falling", "Falling"

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="reaction"
    )
    sharing_multiple = models.FloatField()
    discussing_multiple = models.FloatField()
    trend = models.CharField(max_length=20, choices=Trend, blank=True)

    def __str__(self) -> str:
        return f"Reaction to article {self.article_id}"

    @property
    def multiple(self) -> float:
        return max(self.sharing_multiple, self.discussing_multiple)

    @property
    def stands_out(self) -> bool:
        kinds = ((self.sharing, self.sharing_multiple), (self.discussing, self.discussing_multiple))
        return any(people and is_unusual(people, people / times) for people, times in kinds)


class Usual(models.Model):
    """What an outlet's articles of one age get, for each person posting on other things."""

    outlet = models.ForeignKey(Outlet, models.CASCADE, null=True, related_name="+")  # null for all
    age = models.PositiveSmallIntegerField()
    stories = models.PositiveIntegerField(help_text="That it was learned from, less one.")
    sharing = models.FloatField()
    discussing = models.FloatField()

    def __str__(self) -> str:
        return f"The usual for outlet {self.outlet_id} in band {self.age}"


class Surge(models.Model):
    """A moment at which a reaction was unusual enough that some rule might alert on it."""

    class Kind(models.TextChoices):
        SHARING = "sharing"
        DISCUSSION = "discussion"

    article = models.ForeignKey(Article, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    at = models.DateTimeField(db_index=True)
    people = models.PositiveIntegerField()
    multiple = models.FloatField()
    is_estimate = models.BooleanField()
    is_partial = models.BooleanField()
    post_ids = ArrayField(models.BigIntegerField())

    def __str__(self) -> str:
        return f"Surge of {self.kind} for article {self.article_id}"
