"""Alerts, as the API lists them and as webhooks carry them."""

from typing import Any

from rest_framework import serializers
from rest_framework.generics import ListAPIView

from newsrooms.alerts.details import Detailed, with_details
from newsrooms.alerts.links import public_link
from newsrooms.alerts.models import Alert
from newsrooms.api.serializers import ArticleSerializer, ExampleSerializer, HashtagSerializer


class AlertSerializer(serializers.Serializer[Detailed]):
    id = serializers.IntegerField(source="alert.pk")
    kind = serializers.CharField(source="alert.kind")
    occasion = serializers.CharField(source="alert.occasion")
    rule = serializers.CharField(source="alert.rule", allow_null=True)
    raised = serializers.DateTimeField(source="alert.raised_at")
    people = serializers.IntegerField(source="alert.people")
    multiple = serializers.FloatField(source="alert.multiple")
    estimate = serializers.BooleanField(source="alert.is_estimate")
    at_least = serializers.BooleanField(source="alert.is_partial")
    summary = serializers.CharField(source="alert.figures")
    url = serializers.SerializerMethodField()
    article = ArticleSerializer(source="alert.article")
    other_articles = ArticleSerializer(source="others", many=True)
    hashtags = HashtagSerializer(many=True)
    posts = ExampleSerializer(many=True)

    def get_url(self, details: Detailed) -> str:
        return public_link(details.alert.get_absolute_url())


class AlertList(ListAPIView[Alert]):
    serializer_class = AlertSerializer  # type: ignore[assignment]
    queryset = Alert.objects.order_by("-id")

    def paginate_queryset(self, queryset: Any) -> Any:
        return with_details(super().paginate_queryset(queryset) or [])
