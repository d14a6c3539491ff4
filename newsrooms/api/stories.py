"""Stories in the API."""

from typing import Any

from django.http import HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils import timezone
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response

from linking.stories.models import Story
from linking.stories.timelines import timeline_of
from newsrooms.api.base import StrictView
from newsrooms.api.filters import StoryFilters
from newsrooms.api.serializers import ArticleSerializer, PairsTagSerializer

STORIES = Story.objects.standing().with_outlet_count()


class StorySerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    name = serializers.CharField()
    size = serializers.IntegerField(help_text="How many articles it has.")
    outlets = serializers.IntegerField(source="outlet_count", help_text="How many have covered it.")
    started = serializers.DateTimeField(source="started_at")
    latest = serializers.DateTimeField(source="latest_at")


class StoryTagSerializer(PairsTagSerializer):
    articles = serializers.IntegerField(help_text="How many it is recommended for.")
    first_seen = serializers.DateTimeField(source="first_seen_at")
    new = serializers.BooleanField(source="is_new", help_text="It has joined the story lately.")


class WholeStorySerializer(StorySerializer):
    articles = ArticleSerializer(source="timeline.articles", many=True, help_text="Earliest first.")
    hashtags = StoryTagSerializer(source="timeline.tags", many=True, help_text="Commonest first.")


class StoryList(StrictView, ListAPIView[Story]):
    """List stories

    A story is one event and its follow-ups, across outlets. The latest comes first.
    """

    serializer_class = StorySerializer
    filterset_class = StoryFilters
    queryset = STORIES


class StoryDetail(StrictView):
    @extend_schema(
        responses={
            200: WholeStorySerializer,
            302: OpenApiResponse(description="It was merged into the story at `Location`."),
        }
    )
    def get(self, request: Request, pk: int) -> Any:
        """Get a story, with its articles and hashtags"""
        if survivor := get_object_or_404(Story, pk=pk).merged_into_id:
            return HttpResponseRedirect(f"../{survivor}/")
        story: Any = get_object_or_404(STORIES, pk=pk)
        story.timeline = timeline_of(story, timezone.now())
        return Response(WholeStorySerializer(story).data)
