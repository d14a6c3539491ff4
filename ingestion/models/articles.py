from datetime import datetime
from typing import Self

from django.contrib.postgres.indexes import GinIndex, OpClass
from django.db import models
from django.db.models import Q
from django.db.models.functions import Upper

from ingestion.models.feeds import Feed, Outlet
from ingestion.text.language import ENGLISH
from ingestion.text.phrases import make_phrases
from ingestion.text.plain import shorten
from ingestion.text.urls import url_key
from ingestion.timing import CURRENT_FOR, LOOK_BACK

# Some feeds put the whole article in the summary, and keywords taken from a body drift.
LONGEST_SUB_HEADLINE = 400
TAKEN_FOR_ENGLISH = ("", ENGLISH)


class ArticleQuerySet(models.QuerySet["Article"]):
    def current(self, now: datetime) -> Self:
        since = now - CURRENT_FOR
        is_new = Q(published_at__gt=since, published_at__lte=now)
        return self.filter(is_new | Q(revived_at__gt=since, revived_at__lte=now))

    def at_url(self, url: str) -> Self:
        return self.filter(aliases__key=url_key(url))

    def with_evidence_between(self, first: datetime, last: datetime) -> Self:
        """Articles whose ranking takes in posts from some of this period."""
        return self.filter(published_at__range=(first - CURRENT_FOR, last + LOOK_BACK))


class Article(models.Model):
    outlet = models.ForeignKey(Outlet, models.PROTECT, related_name="articles")
    feed = models.ForeignKey(Feed, models.SET_NULL, null=True, blank=True, related_name="articles")
    url = models.TextField("address")
    headline = models.TextField()
    summary = models.TextField(blank=True)
    body = models.TextField(blank=True)
    section = models.TextField(blank=True)
    # ISO 639 codes. The first is worked out with the keywords; the second is the feed's claim.
    language = models.CharField(max_length=3, blank=True)
    declared_language = models.CharField(max_length=3, blank=True)
    published_at = models.DateTimeField("published")
    first_seen_at = models.DateTimeField("first seen")
    # An old article that is suddenly shared is current for a day again.
    revived_at = models.DateTimeField(null=True, db_index=True)
    has_edited_keywords = models.BooleanField(db_default=False)
    is_pushed = models.BooleanField(db_default=False, help_text="A CMS has sent it to the API.")
    page_error = models.TextField(blank=True)

    # When each step is next due, or null if it is not.
    fetch_page_at = models.DateTimeField(null=True)
    extract_keywords_at = models.DateTimeField(null=True)
    rank_at = models.DateTimeField(null=True)

    objects = ArticleQuerySet.as_manager()

    class Meta:
        ordering = ["-published_at", "-id"]
        indexes = [
            models.Index(fields=["published_at", "id"], name="articles_in_order"),
            models.Index(fields=["section"], name="articles_of_section"),
            # For `icontains`. Articles come slowly enough to go straight into the index.
            *(
                GinIndex(OpClass(Upper(text), "gin_trgm_ops"), name=f"in_{text}", fastupdate=False)
                for text in ("headline", "summary")
            ),
            *(
                models.Index(fields=[step], name=step, condition=Q(**{f"{step}__isnull": False}))
                for step in ("fetch_page_at", "extract_keywords_at", "rank_at")
            ),
        ]

    def __str__(self) -> str:
        return self.headline

    @property
    def sub_headline(self) -> str:
        return shorten(self.summary, LONGEST_SUB_HEADLINE)

    @property
    def gist(self) -> str:
        """What its meaning is taken from."""
        return f"{self.headline}. {self.sub_headline}".strip()

    @property
    def is_foreign(self) -> bool:
        return self.language not in TAKEN_FOR_ENGLISH

    @property
    def current_from(self) -> datetime:
        return self.revived_at or self.published_at

    @property
    def settles_at(self) -> datetime:
        """Posts after this moment are no longer evidence for the article."""
        return self.current_from + CURRENT_FOR

    def phrases(self) -> list[str]:
        return make_phrases(keyword.text for keyword in self.keywords.all())


class ArticleAlias(models.Model):
    """One way to recognise an article: an address it has had, or its GUID in a feed."""

    key = models.TextField(unique=True)
    # Outlives a deleted article, so that its feed does not bring it back.
    article = models.ForeignKey(Article, models.SET_NULL, null=True, related_name="aliases")

    class Meta:
        verbose_name_plural = "article aliases"

    def __str__(self) -> str:
        return self.key


class Keyword(models.Model):
    article = models.ForeignKey(Article, models.CASCADE, related_name="keywords", db_index=False)
    position = models.PositiveSmallIntegerField(help_text="The best keyword is number 1.")
    text = models.TextField("keyword")
    is_name = models.BooleanField("name")

    class Meta:
        ordering = ["-article_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["article", "position"], name="one_keyword_per_position")
        ]

    def __str__(self) -> str:
        return self.text


class StreamPhrase(models.Model):
    """A phrase in the stream's filter at this moment."""

    position = models.PositiveIntegerField(primary_key=True)
    text = models.TextField("phrase")
    article = models.ForeignKey(Article, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.text
