from typing import Any, NoReturn

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.request import Request
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from ingestion.models import Article, Hashtag
from ingestion.text.hashtags import tag_name
from linking.clusters import clusters, pairs_by_score
from linking.models import Pair
from newsrooms.api import serializers

ARTICLES = Article.objects.select_related("outlet").defer("body")


class ArticleList(ListAPIView[Article]):
    serializer_class = serializers.ArticleSerializer

    def get_queryset(self) -> QuerySet[Article]:
        url = _query(self.request, serializers.ArticleQuery).get("url")
        return ARTICLES.at_url(url) if url else ARTICLES.all()


class ArticleDetail(RetrieveAPIView[Article]):
    serializer_class = serializers.ArticleSerializer
    queryset = ARTICLES


class ArticleHashtags(ListAPIView[Pair]):
    serializer_class = serializers.ArticleHashtagSerializer

    def get_queryset(self) -> QuerySet[Pair]:
        article = get_object_or_404(Article.objects.only("id"), pk=self.kwargs["pk"])
        pairs = article.pairs.select_related("hashtag").order_by("position")
        return pairs.filter(**_query(self.request, serializers.PairQuery))


class HashtagList(ListAPIView[Hashtag]):
    """The tags that have been paired with an article."""

    serializer_class = serializers.HashtagSerializer
    queryset = Hashtag.objects.filter(Exists(Pair.objects.filter(hashtag=OuterRef("pk")))).order_by(
        "name"
    )


class HashtagArticles(ListAPIView[Pair]):
    serializer_class = serializers.HashtagArticleSerializer

    def get_queryset(self) -> QuerySet[Pair]:
        hashtag = get_object_or_404(Hashtag, name=tag_name(self.kwargs["tag"]))
        wanted = _query(self.request, serializers.PairQuery)
        return pairs_by_score(hashtag.pairs.filter(**wanted))


class ClusterList(ListAPIView[Hashtag]):
    serializer_class = serializers.ClusterSerializer
    queryset = clusters()


class Unknown(APIView):
    def get(self, request: Request, *path: str) -> NoReturn:
        raise NotFound("There is no such path. Start from articles/, hashtags/ or clusters/.")


def _query(request: Request, kind: type[Serializer[None]]) -> dict[str, Any]:
    # As a plain dict, or an absent flag would be read as a form's unticked box.
    query = kind(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)
