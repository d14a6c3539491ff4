from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Count, Exists, OuterRef, Q, Subquery

from ingestion.articles.incoming import LONGEST_HEADLINE
from ingestion.models import Article, Hashtag


class StoryQuerySet(models.QuerySet["Story"]):
    def standing(self) -> Self:
        """Not those that were merged away, or whose articles were all deleted."""
        return self.filter(Exists(Membership.objects.filter(story=OuterRef("pk"))))

    def with_outlet_count(self) -> Self:
        """As a subquery, so that only one page is counted."""
        members = Membership.objects.filter(story=OuterRef("pk")).values("story")
        outlets = members.annotate(count=Count("article__outlet", distinct=True))
        return self.annotate(outlet_count=Subquery(outlets.values("count")))


class Story(models.Model):
    """One event and its follow-ups."""

    name = models.CharField(
        max_length=LONGEST_HEADLINE,
        blank=True,
        help_text="Leave it empty to use our first headline, or else a rival's.",
    )
    started_at = models.DateTimeField("first article")
    latest_at = models.DateTimeField("latest article")
    size = models.PositiveIntegerField("articles", default=0)
    # Always a story that stands: a later merge points this at the new survivor.
    merged_into = models.ForeignKey(
        "self", models.CASCADE, null=True, blank=True, related_name="absorbed"
    )
    is_renamed = models.BooleanField(default=False, help_text="An editor chose its name.")
    is_curated = models.BooleanField(
        default=False, help_text="An editor shaped or named it, so only an editor merges it away."
    )

    objects = StoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "stories"
        ordering = ["-latest_at", "-id"]
        indexes = [models.Index(fields=["-latest_at", "-id"], name="latest_stories")]

    def __str__(self) -> str:
        return self.name

    @property
    def current(self) -> Story:
        """The story that has its articles now."""
        return self.merged_into or self


class Membership(models.Model):
    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="membership"
    )
    story = models.ForeignKey(Story, models.CASCADE, related_name="memberships")

    def __str__(self) -> str:
        return f"Article {self.article_id} in story {self.story_id}"


class Profile(models.Model):
    """What grouping last read of an article, and when it is due to read it again."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="profile"
    )
    group_at = models.DateTimeField(null=True)
    digest = models.CharField(max_length=64, blank=True, help_text="Of its text and tags.")
    meaning = models.BinaryField(default=b"", help_text="Little-endian 16-bit floats.")
    terms = ArrayField(models.TextField(), default=list)
    tags = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["group_at"], name="group_at", condition=Q(group_at__isnull=False))
        ]

    def __str__(self) -> str:
        return f"Profile of article {self.article_id}"


class TagSighting(models.Model):
    """When a tag was first recommended for an article. Pairs are replaced, so they cannot say."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="+", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="+")
    seen_at = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["article", "hashtag"], name="each_sighting_once")
        ]

    def __str__(self) -> str:
        return f"Hashtag {self.hashtag_id} for article {self.article_id}"


class Lead(models.Model):
    """A rising conversation or a rival's story, near our beats, that we have no article on."""

    hashtag = models.OneToOneField(Hashtag, models.CASCADE, null=True, related_name="lead")
    story = models.OneToOneField(Story, models.CASCADE, null=True, related_name="lead")
    nearest = models.ForeignKey(
        Article, models.SET_NULL, null=True, related_name="+", help_text="Of our own articles."
    )
    nearness = models.FloatField(help_text="To our nearest beat, as a cosine.")
    people = models.PositiveIntegerField(default=0, help_text="With the tag, in the last hour.")
    usual_people = models.FloatField(default=0)
    checked_at = models.DateTimeField()
    dismissed_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(hashtag__isnull=True) ^ Q(story__isnull=True), name="lead_of_one_kind"
            )
        ]

    def __str__(self) -> str:
        return str(self.hashtag or self.story)


def story_key(article_id: int, story_id: int | None) -> int:
    """An article that has no story yet is one by itself."""
    return story_id or -article_id


def others_in_story(article: Article) -> models.QuerySet[Article]:
    """With what it takes to list them."""
    in_story = Article.objects.filter(membership__story__memberships__article=article)
    return in_story.exclude(pk=article.pk).select_related("outlet").defer("body")
