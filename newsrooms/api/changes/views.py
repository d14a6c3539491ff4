from typing import Any

from django.utils import timezone
from drf_spectacular.utils import (
    OpenApiParameter,
    OpenApiResponse,
    extend_schema,
    extend_schema_field,
)
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from newsrooms.api.base import StrictView
from newsrooms.api.changes.cursors import LATEST, CursorExpiredError, changes_after, cursor_at
from newsrooms.api.changes.models import Change
from newsrooms.api.changes.recording import record_changes
from newsrooms.api.errors import ErrorSerializer
from newsrooms.api.pagination import PAGE_SIZE, limit_of, link_with
from newsrooms.api.serializers import HashtagSerializer, TaggedArticleSerializer
from newsrooms.api.stories import StorySerializer

# The worker records changes. A call does a few too, so that it sees what has only just happened.
RECORDED_IN_PASSING = 50


@extend_schema_field(TaggedArticleSerializer)
class RecordedArticleField(serializers.JSONField):
    pass


@extend_schema_field(StorySerializer)
class RecordedStoryField(serializers.JSONField):
    pass


@extend_schema_field(HashtagSerializer)
class RecordedHashtagField(serializers.JSONField):
    pass


class ChangeSerializer(serializers.Serializer[Change]):
    type = serializers.ChoiceField(Change.Type.choices)
    id = serializers.IntegerField(
        source="subject_id", help_text="Of the article, story or hashtag."
    )
    at = serializers.DateTimeField(source="recorded_at")
    article = RecordedArticleField(source="state.article", required=False)
    story = RecordedStoryField(source="state.story", required=False)
    hashtag = RecordedHashtagField(source="state.hashtag", required=False)
    merged_into = serializers.IntegerField(source="state.merged_into", required=False)


class ChangesSerializer(serializers.Serializer[Any]):
    cursor = serializers.CharField(
        help_text="Keep it once you have applied these, and ask with it."
    )
    next = serializers.CharField(allow_null=True, help_text="Null if you are up to date.")
    results = ChangeSerializer(many=True)


class ChangeList(StrictView):
    def parameters(self) -> list[str]:
        return ["cursor", "limit"]

    @extend_schema(
        operation_id="changes_list",
        parameters=[
            OpenApiParameter(
                "cursor",
                description=f"That of the last answer, or `{LATEST}` to start from now. "
                "Without one, it starts from the oldest change that is kept.",
            ),
            OpenApiParameter("limit", {"type": "integer", "minimum": 1, "maximum": PAGE_SIZE}),
        ],
        responses={
            200: ChangesSerializer,
            410: OpenApiResponse(ErrorSerializer, CursorExpiredError.default_detail),
        },
    )
    def get(self, request: Request) -> Response:
        """Follow changes to articles, their hashtags and stories

        Oldest first. Each carries the whole article, story or tag, so replace your copy with it.
        """
        limit, cursor = limit_of(request, self), request.query_params.get("cursor")
        record_changes(timezone.now(), RECORDED_IN_PASSING)
        if cursor == LATEST:
            cursor, changes = cursor_at(Change.objects.last()), []
        elif cursor:
            changes = changes_after(cursor, limit + 1)
        else:
            cursor, changes = cursor_at(None), list(Change.objects.all()[: limit + 1])
        if page := changes[:limit]:
            cursor = cursor_at(page[-1])
        link = link_with(request, cursor) if changes[limit:] else None
        return Response(ChangesSerializer({"cursor": cursor, "next": link, "results": page}).data)
