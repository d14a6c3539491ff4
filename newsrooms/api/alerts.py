"""Alerts, as the API lists them and as webhooks carry them."""

from typing import Any

from django.db.models import prefetch_related_objects
from rest_framework import serializers
from rest_framework.generics import ListAPIView

from newsrooms.alerts.details import Detailed, with_details
from newsrooms.alerts.links import public_link
from newsrooms.alerts.models import Alert
from newsrooms.api.base import StrictView
from newsrooms.api.filters import AlertFilters
from newsrooms.api.serializers import ArticleSerializer, HashtagSerializer, PostSerializer


class AlertSerializer(serializers.Serializer[Detailed]):
    id = serializers.IntegerField(source="alert.pk")
    kind = serializers.ChoiceField(Alert.Kind.choices, source="alert.kind")
    occasion = serializers.ChoiceField(Alert.Occasion.choices, source="alert.occasion")
    rule = serializers.CharField(source="alert.rule", allow_null=True)
    raised = serializers.DateTimeField(source="alert.raised_at")
    people = serializers.IntegerField(source="alert.people", help_text="In 30 minutes.")
    multiple = serializers.FloatField(source="alert.multiple", help_text="Of the usual.")
    estimate = serializers.BooleanField(source="alert.is_estimate", help_text="From a sample.")
    at_least = serializers.BooleanField(source="alert.is_partial", help_text="Posts were missed.")
    summary = serializers.CharField(source="alert.figures", help_text="The figures in words.")
    url = serializers.SerializerMethodField(help_text="Its page on the desk.")
    article = ArticleSerializer(source="alert.article")
    other_articles = ArticleSerializer(source="others", many=True, help_text="In the same surge.")
    hashtags = HashtagSerializer(many=True)
    posts = PostSerializer(many=True)

    def get_url(self, details: Detailed) -> str:
        return public_link(details.alert.get_absolute_url())


class AlertList(StrictView, ListAPIView[Alert]):
    """List alerts

    Newest first. A webhook carries the same object as its `data`.
    """

    serializer_class = AlertSerializer  # type: ignore[assignment]
    filterset_class = AlertFilters
    queryset = Alert.objects.all()
    page_size = 25

    def paginate_queryset(self, queryset: Any) -> Any:
        page = with_details(super().paginate_queryset(queryset) or [])
        articles = [one for details in page for one in (details.alert.article, *details.others)]
        prefetch_related_objects(articles, "membership")
        return page
