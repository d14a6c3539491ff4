from typing import Any

from django.db.models import TextChoices
from rest_framework import serializers

from ingestion.articles.incoming import LONGEST_HEADLINE, LONGEST_SUMMARY
from ingestion.models import Article, Hashtag, Post
from ingestion.models.validators import validate_web_url
from ingestion.text.plain import html_to_text, one_line
from linking.models import Pair, Silence, Withheld


class ExplainedField(serializers.Field[str, Any, Any, Any]):
    """A code for programs and its sentence for people, or null."""

    def __init__(self, choices: type[TextChoices], **options: Any) -> None:
        super().__init__(read_only=True, **options)
        self.meanings = choices

    def to_representation(self, value: str) -> dict[str, str] | None:
        return {"code": value, "message": str(self.meanings(value).label)} if value else None


class ArticleSerializer(serializers.ModelSerializer[Article]):
    title = serializers.CharField(source="headline")
    outlet = serializers.CharField(source="outlet.name")
    published = serializers.DateTimeField(source="published_at")
    story = serializers.IntegerField(source="membership.story_id", allow_null=True)

    class Meta:
        model = Article
        fields = [
            *("id", "url", "title", "summary", "outlet", "section", "language", "published"),
            "story",
        ]


class HashtagSerializer(serializers.ModelSerializer[Hashtag]):
    tag = serializers.CharField(source="name")

    class Meta:
        model = Hashtag
        fields = ["tag", "spelling"]


class ExampleSerializer(serializers.ModelSerializer[Post]):
    posted = serializers.DateTimeField(source="created_at")
    sensitive = serializers.BooleanField(source="is_sensitive")

    class Meta:
        model = Post
        fields = ["network", "url", "posted", "author", "text", "sensitive"]

    def to_representation(self, instance: Post) -> dict[str, Any]:
        post = super().to_representation(instance)
        # X's terms let a post be passed on only as a link.
        return post | {"author": None, "text": None} if instance.network == "x" else post


class ArticleHashtagSerializer(serializers.ModelSerializer[Pair]):
    tag = serializers.CharField(source="hashtag.name")
    spelling = serializers.CharField(source="hashtag.spelling")
    withheld = ExplainedField(Withheld)
    examples = ExampleSerializer(many=True)

    class Meta:
        model = Pair
        fields = [
            *("tag", "spelling", "score", "recommended", "specific", "withheld"),
            *("people", "posts", "networks", "reasons", "examples", "features"),
        ]


class HashtagArticleSerializer(serializers.ModelSerializer[Pair]):
    """An article, with the tag's score for it."""

    article = ArticleSerializer()

    class Meta:
        model = Pair
        fields = ["article", "score", "recommended"]

    def to_representation(self, instance: Pair) -> dict[str, Any]:
        pair = super().to_representation(instance)
        return {**pair.pop("article"), **pair}


class ClusterSerializer(HashtagSerializer):
    size = serializers.IntegerField()
    articles = HashtagArticleSerializer(source="members", many=True)

    class Meta(HashtagSerializer.Meta):
        fields = [*HashtagSerializer.Meta.fields, "size", "articles"]


class RankingSerializer(serializers.Serializer[Any]):
    """What comes with an article's or a draft's hashtags."""

    ranker = serializers.CharField()
    as_of = serializers.DateTimeField()
    why_nothing = ExplainedField(Silence)


class StoredRankingSerializer(RankingSerializer):
    at_least = serializers.BooleanField(source="is_sampled")


class DraftSerializer(serializers.Serializer[None]):
    title = serializers.CharField(max_length=LONGEST_HEADLINE)
    summary = serializers.CharField(
        max_length=LONGEST_SUMMARY, allow_blank=True, allow_null=True, default=""
    )

    def validate_title(self, title: str) -> str:
        return one_line(title)

    def validate_summary(self, summary: str | None) -> str:
        return html_to_text(summary or "")


class ArticleQuery(serializers.Serializer[None]):
    url = serializers.CharField(required=False, validators=[validate_web_url])


class PairQuery(serializers.Serializer[None]):
    recommended = serializers.BooleanField(required=False)
