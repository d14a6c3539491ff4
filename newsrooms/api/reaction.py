from typing import Any

from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ingestion.models import Article
from linking.reaction.reports import Report, report_on
from newsrooms.api.serializers import ExampleSerializer


class CountsSerializer(serializers.Serializer[Any]):
    end = serializers.DateTimeField()
    sharing = serializers.IntegerField()
    discussing = serializers.IntegerField()
    reposts = serializers.IntegerField()
    estimate = serializers.BooleanField(source="is_estimate")
    at_least = serializers.BooleanField(source="is_partial")


class LatestSerializer(CountsSerializer):
    sharing_multiple = serializers.FloatField()
    discussing_multiple = serializers.FloatField()
    trend = serializers.CharField()


class MoodSerializer(serializers.Serializer[Any]):
    positive = serializers.IntegerField()
    neutral = serializers.IntegerField()
    negative = serializers.IntegerField()


class NotableSerializer(serializers.Serializer[Any]):
    post = ExampleSerializer()
    posts = serializers.IntegerField()
    reposts = serializers.IntegerField()


class ReportSerializer(serializers.Serializer[Report]):
    latest = LatestSerializer(source="now", allow_null=True)
    series = CountsSerializer(source="collected", many=True)
    sharers = serializers.IntegerField()
    posts = ExampleSerializer(source="highlights.posts", many=True)
    accounts = NotableSerializer(source="highlights.accounts", many=True)
    mood = MoodSerializer(source="highlights.mood", allow_null=True)


class ArticleReaction(APIView):
    def get(self, request: Request, pk: int) -> Response:
        article = get_object_or_404(Article.objects.defer("body"), pk=pk)
        return Response(ReportSerializer(report_on(article, timezone.now())).data)
