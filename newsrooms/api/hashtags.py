"""Hashtags, the articles of each, and the clusters that they make."""

from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from ingestion.models import Hashtag
from ingestion.text.hashtags import tag_name
from linking.clusters import MOST_MEMBERS, cluster_sizes, pairs_by_score, with_members
from linking.models import Pair
from linking.overrides.models import BlockedTag
from newsrooms.api.base import StrictView
from newsrooms.api.filters import ClusterFilters, HashtagArticleFilters, HashtagFilters
from newsrooms.api.serializers import (
    ArticleSerializer,
    HashtagSerializer,
    PairsTagSerializer,
    StandingSerializer,
)


class ListedHashtagSerializer(HashtagSerializer):
    blocked = serializers.BooleanField(help_text="Editors have barred it from every article.")


class HashtagList(StrictView, ListAPIView[Hashtag]):
    """List hashtags

    Those that have been paired with an article, by name.
    """

    serializer_class = ListedHashtagSerializer
    filterset_class = HashtagFilters
    queryset = (
        Hashtag.objects.filter(Exists(Pair.objects.filter(hashtag=OuterRef("pk"))))
        .annotate(blocked=Exists(BlockedTag.objects.filter(hashtag=OuterRef("pk"))))
        .order_by("name")
    )


class ScoredArticleSerializer(StandingSerializer):
    """An article, with how the tag stands for it."""

    def get_fields(self) -> dict[str, Any]:
        fields = ArticleSerializer().get_fields()
        for name, field in fields.items():
            field.source = f"article.{field.source or name}"
        return fields | super().get_fields()


class HashtagArticles(StrictView, ListAPIView[Pair]):
    """List a hashtag's articles

    By the tag's score for each. The tag's case does not matter.
    """

    serializer_class = ScoredArticleSerializer
    filterset_class = HashtagArticleFilters
    queryset = pairs_by_score(Pair.objects.defer("features", "reasons"))

    def filter_queryset(self, queryset: QuerySet[Pair, Any]) -> QuerySet[Pair, Any]:
        hashtag = get_object_or_404(Hashtag, name=tag_name(self.kwargs["tag"]))
        return super().filter_queryset(queryset.filter(hashtag=hashtag))


class ClusterSerializer(PairsTagSerializer):
    size = serializers.IntegerField(help_text="How many articles it is recommended for.")
    articles = ScoredArticleSerializer(
        source="members", many=True, help_text=f"The best {MOST_MEMBERS}."
    )


class ClusterList(StrictView, ListAPIView[Pair]):
    """List clusters

    A cluster is the articles, two or more, for which one hashtag is recommended. The one with the
    most recently stored article comes first.
    """

    serializer_class = ClusterSerializer
    filterset_class = ClusterFilters
    queryset = cluster_sizes()
    page_size = 20

    def paginate_queryset(self, queryset: Any) -> list[Any]:
        return with_members(super().paginate_queryset(queryset) or [])
