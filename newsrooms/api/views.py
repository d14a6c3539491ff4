from typing import Any, NoReturn

from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.generics import ListAPIView, RetrieveAPIView
from rest_framework.parsers import FormParser, JSONParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import Serializer
from rest_framework.views import APIView

from ingestion.models import Article, Hashtag
from ingestion.text.hashtags import tag_name
from linking.clusters import clusters, pairs_by_score
from linking.drafts import suggest
from linking.models import Pair, Ranking
from linking.pairs import with_examples
from linking.rankers import live_ranker
from newsrooms.api import serializers

ARTICLES = Article.objects.select_related("outlet", "membership").defer("body")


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

    def list(self, request: Request, *args: Any, pk: int = 0, **kwargs: Any) -> Response:
        article = get_object_or_404(Article.objects.only("id"), pk=pk)
        pairs = article.pairs.select_related("hashtag").order_by("position")
        page = self.paginate_queryset(pairs.filter(**_query(request, serializers.PairQuery)))
        hashtags = self.get_serializer(with_examples(page or []), many=True)
        response = self.get_paginated_response(hashtags.data)
        ranking = Ranking.objects.select_related("article").defer("article__body").filter(pk=pk)
        about = serializers.StoredRankingSerializer(ranking.first())
        response.data |= about.data if about.instance else dict.fromkeys(about.fields)
        return response


class Suggest(APIView):
    """By POST, so that an unpublished headline stays out of addresses, and so out of logs."""

    parser_classes = [JSONParser, FormParser]

    def post(self, request: Request) -> Response:
        try:
            draft = serializers.DraftSerializer(data=request.data)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None
        draft.is_valid(raise_exception=True)
        title, summary = draft.validated_data["title"], draft.validated_data["summary"]
        suggestions = suggest(title, summary, timezone.now(), live_ranker())
        hashtags = serializers.ArticleHashtagSerializer(suggestions.pairs, many=True)
        return Response(
            {"results": hashtags.data, **serializers.RankingSerializer(suggestions).data}
        )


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
        raise NotFound(
            "No such path. Start from articles/, stories/, hashtags/, clusters/ or suggest/."
        )

    post = get


def _query(request: Request, kind: type[Serializer[None]]) -> dict[str, Any]:
    # As a plain dict, or an absent flag would be read as a form's unticked box.
    query = kind(data=request.query_params.dict())
    query.is_valid(raise_exception=True)
    return dict(query.validated_data)
