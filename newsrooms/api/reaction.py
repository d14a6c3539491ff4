from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from ingestion.models import Article
from linking.reaction.models import Reaction
from linking.reaction.reports import Report, report_on
from newsrooms.api.base import StrictView
from newsrooms.api.serializers import CodeField, PostSerializer


class CountsSerializer(serializers.Serializer[Any]):
    end = serializers.DateTimeField(help_text="Of the half hour.")
    sharing = serializers.IntegerField(help_text="People who linked to it, or reposted a link.")
    discussing = serializers.IntegerField(help_text="People who wrote on its subject.")
    reposts = serializers.IntegerField()
    estimate = serializers.BooleanField(source="is_estimate", help_text="From a sample.")
    at_least = serializers.BooleanField(source="is_partial", help_text="Posts were missed.")


class LatestSerializer(CountsSerializer):
    sharing_multiple = serializers.FloatField(help_text="Of the usual.")
    discussing_multiple = serializers.FloatField(help_text="Of the usual.")
    trend = CodeField(Reaction.Trend)


class MoodSerializer(serializers.Serializer[Any]):
    positive = serializers.IntegerField()
    neutral = serializers.IntegerField()
    negative = serializers.IntegerField()


class NotableSerializer(serializers.Serializer[Any]):
    post = PostSerializer()
    posts = serializers.IntegerField()
    reposts = serializers.IntegerField()


class ReactionSerializer(serializers.Serializer[Report]):
    latest = LatestSerializer(source="now", allow_null=True, help_text="The last 30 minutes.")
    series = CountsSerializer(source="collected", many=True, help_text="What was collected.")
    sharers = serializers.IntegerField(help_text="People who link to it, in all the stored posts.")
    posts = PostSerializer(source="highlights.posts", many=True, help_text="The most informative.")
    accounts = NotableSerializer(source="highlights.accounts", many=True)
    mood = MoodSerializer(
        source="highlights.mood", allow_null=True, help_text="Counts of posts: a rough guide."
    )


class ArticleReaction(StrictView):
    @extend_schema(responses=ReactionSerializer)
    def get(self, request: Request, pk: int) -> Response:
        """Get an article's reaction over time"""
        article = get_object_or_404(Article.objects.defer("body"), pk=pk)
        return Response(ReactionSerializer(report_on(article, timezone.now())).data)
