"""An article as a CMS sends it."""

from datetime import UTC, datetime
from typing import Any

from rest_framework import serializers

from ingestion.articles.incoming import LONGEST_BODY, LONGEST_HEADLINE, IncomingArticle
from ingestion.models.validators import validate_web_url
from ingestion.text.plain import html_to_text, storable
from newsrooms.api import drafts

# Anything up to then is a date that was left unset.
EARLIEST = datetime(1970, 1, 2, tzinfo=UTC)
EXAMPLE = {"url": "https://lantern.example/ferry-strike-day-two", **drafts.EXAMPLE}


class PushedArticleSerializer(drafts.DraftSerializer):
    url = serializers.CharField(validators=[validate_web_url], help_text="Its public address.")
    body = serializers.CharField(
        help_text=f"May be HTML. Its text is cut at {LONGEST_BODY:,} characters. Without it, "
        "the page is fetched, unless that is on a private network.",
        **drafts.OPTIONAL,
    )
    section = serializers.CharField(max_length=LONGEST_HEADLINE, **drafts.OPTIONAL)
    language = serializers.CharField(max_length=35, help_text="Such as `en`.", **drafts.OPTIONAL)
    published = serializers.DateTimeField(
        allow_null=True, default=None, help_text="Now, if it is left out or in the future."
    )

    def validate_published(self, published: datetime | None) -> datetime | None:
        if published and published < EARLIEST:
            raise serializers.ValidationError("This is too long ago. Leave it out if unknown.")
        return published

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if unknown := self.initial_data.keys() - self.fields.keys():
            problem = f"No such field. An article has {', '.join(self.fields)}."
            # The names go back in the answer, and half a surrogate pair cannot be encoded.
            raise serializers.ValidationError({storable(name): problem for name in unknown})
        return attrs

    def as_incoming(self) -> IncomingArticle:
        self.is_valid(raise_exception=True)
        sent = self.validated_data
        return IncomingArticle(
            url=sent["url"],
            headline=sent["title"],
            summary=sent["summary"],
            body=html_to_text(sent["body"] or ""),
            section=sent["section"] or "",
            published_at=sent["published"],
            declared_language=sent["language"] or "",
        )
