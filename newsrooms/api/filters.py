"""The lists' filters. Each refuses a value that it cannot read."""

from datetime import UTC, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django_filters import rest_framework as filters
from django_filters.fields import IsoDateTimeField
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field

from ingestion.models import ArticleAlias, ShortLink
from ingestion.text.hashtags import tag_name
from ingestion.text.urls import link_key
from linking.clusters import recommending
from linking.overrides.models import Verdict
from linking.stories.models import Membership, Story
from newsrooms.alerts.models import Alert

type Rows = QuerySet[Any]


class FlagField(forms.Field):
    def to_python(self, value: str | None) -> bool | None:
        if value and value.lower() not in ("true", "false", "1", "0"):
            raise ValidationError("Enter true or false.")
        return value.lower() in ("true", "1") if value else None


class TagField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        if value and not tag_name(value):
            raise ValidationError("Enter one hashtag, with or without its #.")
        return tag_name(value or "")


class AddressField(forms.CharField):
    def to_python(self, value: str | None) -> str:
        """The address's key."""
        if not (url := (value or "").strip()):
            return ""
        site = url.removeprefix("//").partition("/")[0]
        if key := link_key(url) or ("." in site and link_key(f"https://{url.removeprefix('//')}")):
            return key
        raise ValidationError("Enter an article's address, such as https://example.org/story.")


class TimeField(IsoDateTimeField):
    def to_python(self, value: str | None) -> datetime | None:
        """In UTC, since Python takes offsets that Postgres does not."""
        time: datetime | None = super().to_python(value)
        try:
            return time and time.astimezone(UTC)
        except OverflowError:
            raise ValidationError(self.error_messages["invalid"]) from None


class Flag(filters.BooleanFilter):
    """django-filter's own takes a mistyped value for none."""

    field_class = FlagField

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, widget=forms.TextInput, **options)


class Tag(filters.CharFilter):
    field_class = TagField


class Time(filters.IsoDateTimeFilter):
    field_class = TimeField


class Address(filters.CharFilter):
    field_class = AddressField


@extend_schema_field(OpenApiTypes.INT)
class Whole(filters.NumberFilter):
    field_class = forms.IntegerField


@extend_schema_field(OpenApiTypes.DOUBLE)
class Fraction(filters.NumberFilter):
    field_class = forms.FloatField


def since(field: str) -> filters.Filter:
    return Time(field, "gte", help_text="At this time or later.")


def before(field: str) -> filters.Filter:
    return Time(field, "lt", help_text="Before this time.")


class ArticleFilters(filters.FilterSet):
    url = Address(
        method="at_address",
        help_text="Any address that it has had, in any form: with tracking parameters, AMP, "
        "mobile, without `https://`, or a short link that has been seen in a post.",
    )
    tag = Tag(method="with_tag", help_text="A hashtag that is recommended for it.")
    story = Whole(method="in_story", help_text="A story's id, even one that has been merged.")
    outlet = filters.CharFilter("outlet__name", "iexact", help_text="The outlet's name.")
    ours = Flag("outlet__is_ours", help_text="False for rivals' articles.")
    section = filters.CharFilter(help_text="Exactly as the articles give it.")
    published_after = since("published_at")
    published_before = before("published_at")

    def at_address(self, articles: Rows, name: str, key: str) -> Rows:
        targets = ShortLink.objects.filter(key=key).values_list("targets", flat=True).first()
        aliases = ArticleAlias.objects.filter(key__in=[key, *(targets or [])])
        return articles.filter(pk__in=aliases.values("article"))

    def with_tag(self, articles: Rows, name: str, tag: str) -> Rows:
        return articles.filter(pk__in=recommending(tag).values("article"))

    def in_story(self, articles: Rows, name: str, id: int) -> Rows:
        survivor = Story.objects.filter(pk=id).values_list("merged_into", flat=True).first()
        return articles.filter(membership__story=survivor or id)


class PairFilters(filters.FilterSet):
    recommended = Flag(help_text="True for only what readers should be shown.")
    verdict = filters.ChoiceFilter(choices=Verdict.choices, help_text="What an editor decided.")
    min_score = Fraction("score", "gte", min_value=0, max_value=1, help_text="From 0 to 1.")


class HashtagArticleFilters(PairFilters):
    ours = Flag("article__outlet__is_ours", help_text="False for rivals' articles.")
    published_after = since("article__published_at")
    published_before = before("article__published_at")


class HashtagFilters(filters.FilterSet):
    starts_with = Tag("name", "startswith", help_text="Its first letters, in any case.")
    blocked = Flag("block", "isnull", exclude=True, help_text="Whether editors have blocked it.")


class ClusterFilters(filters.FilterSet):
    min_size = Whole("size", "gte", min_value=1, help_text="The fewest articles.")


class StoryFilters(filters.FilterSet):
    tag = Tag(method="with_tag", help_text="A hashtag that is recommended for an article of it.")
    min_size = Whole("size", "gte", min_value=1, help_text="The fewest articles.")
    latest_after = since("latest_at")
    latest_before = before("latest_at")

    def with_tag(self, stories: Rows, name: str, tag: str) -> Rows:
        members = Membership.objects.filter(article__in=recommending(tag).values("article"))
        return stories.filter(pk__in=members.values("story"))


class AlertFilters(filters.FilterSet):
    kind = filters.ChoiceFilter(choices=Alert.Kind.choices, help_text="What took off.")
    article = Whole("articles", help_text="The id of an article that is part of the surge.")
    raised_after = since("raised_at")
    raised_before = before("raised_at")
