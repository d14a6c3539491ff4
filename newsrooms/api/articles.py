"""Articles, and each one's hashtags."""

from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import OpenApiExample, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.generics import GenericAPIView, ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from ingestion.articles.storing import push_article
from ingestion.models import Article
from linking.models import Pair, Ranking
from linking.pairs import with_examples
from newsrooms.api import pushing
from newsrooms.api.base import StrictView
from newsrooms.api.filters import ArticleFilters, PairFilters
from newsrooms.api.serializers import TAGGED_ARTICLES, RankingSerializer, TaggedArticleSerializer


class ArticleList(StrictView, ListAPIView[Article]):
    """List articles, or find one by its address

    Newest first, each with its recommended hashtags.
    """

    serializer_class = TaggedArticleSerializer
    filterset_class = ArticleFilters
    queryset = TAGGED_ARTICLES

    @extend_schema(
        operation_id="push_article",
        request=pushing.PushedArticleSerializer,
        responses={
            200: OpenApiResponse(TaggedArticleSerializer, "It was known, and is now up to date."),
            201: OpenApiResponse(TaggedArticleSerializer, "It is new."),
        },
        examples=[OpenApiExample("An article", pushing.EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        """Push a published article

        Safe to repeat: any form of the same address is the same article, and so is its item in a
        feed. A field that is left out or empty keeps what it had. Hashtags follow within seconds.
        """
        sent = pushing.PushedArticleSerializer(data=request.data).as_incoming()
        article, is_new = push_article(sent, timezone.now())
        stored = self.get_serializer(get_object_or_404(TAGGED_ARTICLES, pk=article.pk)).data
        if is_new:
            return Response(stored, 201, headers={"Location": f"/api/v1/articles/{article.pk}/"})
        return Response(stored)


class ArticleDetail(StrictView, RetrieveAPIView[Article]):
    """Get an article"""

    serializer_class = TaggedArticleSerializer
    queryset = TAGGED_ARTICLES


class ArticleRankingSerializer(RankingSerializer):
    next = serializers.CharField(allow_null=True, help_text="The next page's address, if any.")
    at_least = serializers.BooleanField(
        allow_null=True, help_text="True if X was sampled, so that the counts are lower bounds."
    )


class ArticleHashtags(StrictView, GenericAPIView[Pair]):
    serializer_class = ArticleRankingSerializer
    filterset_class = PairFilters
    queryset = Pair.objects.select_related("hashtag").order_by("position", "hashtag_id")

    def get(self, request: Request, pk: int) -> Response:
        """Get an article's hashtags, with their evidence

        Show readers only those that are `recommended`, in the order given. That is not always the
        order of their scores: pinned tags come first, and specific tags before general ones.
        """
        article = get_object_or_404(Article.objects.defer("body"), pk=pk)
        pairs = self.filter_queryset(self.get_queryset().filter(article=article))
        page: dict[str, Any] = {"pairs": with_examples(self.paginate_queryset(pairs) or [])}
        page["next"] = self.get_paginated_response([]).data["next"]
        if ranking := Ranking.objects.filter(article=article).defer("watch").first():
            ranking.article = article
            page |= {name: getattr(ranking, name) for name in ("ranker", "as_of", "why_nothing")}
            page["at_least"] = ranking.is_sampled
        return Response(self.get_serializer(page).data)
