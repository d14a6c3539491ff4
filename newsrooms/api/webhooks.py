"""The description of what a webhook channel sends."""

from typing import Any

from drf_spectacular.utils import OpenApiResponse, OpenApiWebhook, extend_schema
from rest_framework import serializers

from newsrooms.api.alerts import AlertSerializer


class AlertEventSerializer(serializers.Serializer[Any]):
    type = serializers.ChoiceField(["alert.raised"])
    timestamp = serializers.DateTimeField(help_text="When it was first due.")
    title = serializers.CharField()
    text = serializers.CharField(help_text="Plain, and may be anybody's: escape it for display.")
    link = serializers.CharField()
    data = AlertSerializer()  # type: ignore[assignment]


ALERT_RAISED = OpenApiWebhook(
    name="alert.raised",
    decorator=extend_schema(
        summary="An alert was raised",
        description="Sent to each signed webhook channel. Verify it as the guide above shows.",
        request=AlertEventSerializer,
        responses={204: OpenApiResponse(description="Any 2xx status accepts it.")},
    ),
)
