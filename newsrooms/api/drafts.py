"""Hashtags for what is not published yet."""

from typing import Any

from django.utils import timezone
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import serializers
from rest_framework.parsers import FormParser
from rest_framework.request import Request
from rest_framework.response import Response

from ingestion.articles.incoming import LONGEST_HEADLINE, LONGEST_SUMMARY
from ingestion.text.plain import html_to_text, one_line
from linking.drafts import suggest
from linking.rankers import live_ranker
from newsrooms.api.base import StrictView
from newsrooms.api.parsing import JSONParser
from newsrooms.api.serializers import RankingSerializer

OPTIONAL: dict[str, Any] = {"allow_blank": True, "allow_null": True, "default": ""}
EXAMPLE = {"title": "Ferry strike enters second day", "summary": "Crews are still out."}


class DraftSerializer(serializers.Serializer[None]):
    title = serializers.CharField(max_length=LONGEST_HEADLINE, help_text="Plain text.")
    summary = serializers.CharField(
        max_length=LONGEST_SUMMARY, help_text="May be HTML.", **OPTIONAL
    )

    def validate_title(self, title: str) -> str:
        return one_line(title) or self.fields["title"].fail("blank")

    def validate_summary(self, summary: str | None) -> str:
        return html_to_text(summary or "")


class Suggest(StrictView):
    # By POST, so that an unpublished headline stays out of addresses, and so out of logs.
    only_reads = True
    cost = 10  # a ranking takes far longer than any other call
    parser_classes = [JSONParser, FormParser]

    @extend_schema(
        operation_id="suggest_hashtags",
        request=DraftSerializer,
        responses=RankingSerializer,
        examples=[OpenApiExample("A draft", EXAMPLE, request_only=True)],
    )
    def post(self, request: Request) -> Response:
        """Get hashtags for a draft

        Up to ten, from the posts of the last 48 hours. The draft is not stored, and its words go
        to no network. A read-only token will do.
        """
        draft = DraftSerializer(data=request.data)
        draft.is_valid(raise_exception=True)
        title, summary = draft.validated_data["title"], draft.validated_data["summary"]
        suggestions = suggest(title, summary, timezone.now(), live_ranker())
        return Response(RankingSerializer(suggestions).data)
