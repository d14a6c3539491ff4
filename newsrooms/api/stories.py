"""Stories in the API."""

from typing import Any

from django.http import HttpResponseRedirect
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from linking.stories.models import Story
from linking.stories.timelines import StoryTag, Timeline, timeline_of
from newsrooms.api.serializers import ArticleSerializer

STORIES = Story.objects.standing().with_counts()


class StorySerializer(serializers.ModelSerializer[Story]):
    size = serializers.IntegerField()
    outlets = serializers.IntegerField(source="outlet_count")
    started = serializers.DateTimeField(source="started_at")
    latest = serializers.DateTimeField(source="latest_at")

    class Meta:
        model = Story
        fields = ["id", "name", "size", "outlets", "started", "latest"]


class StoryTagSerializer(serializers.Serializer[StoryTag]):
    tag = serializers.CharField(source="hashtag.name")
    spelling = serializers.CharField(source="hashtag.spelling")
    articles = serializers.IntegerField()
    first_seen = serializers.DateTimeField(source="first_seen_at")
    new = serializers.BooleanField(source="is_new")


class TimelineSerializer(serializers.Serializer[Timeline]):
    articles = ArticleSerializer(many=True)
    hashtags = StoryTagSerializer(source="tags", many=True)


class StoryList(ListAPIView[Story]):
    serializer_class = StorySerializer
    queryset = STORIES


class StoryDetail(APIView):
    def get(self, request: Request, pk: int) -> Any:
        if survivor := get_object_or_404(Story, pk=pk).merged_into_id:
            return HttpResponseRedirect(f"../{survivor}/")
        story = get_object_or_404(STORIES, pk=pk)
        timeline = TimelineSerializer(timeline_of(story, timezone.now()))
        return Response({**StorySerializer(story).data, **timeline.data})
