from typing import Any

from rest_framework import serializers

from ingestion.models import Article, Hashtag
from ingestion.models.validators import validate_web_url
from linking.models import Pair


class ArticleSerializer(serializers.ModelSerializer[Article]):
    title = serializers.CharField(source="headline")
    outlet = serializers.CharField(source="outlet.name")
    published = serializers.DateTimeField(source="published_at")

    class Meta:
        model = Article
        fields = ["id", "url", "title", "summary", "outlet", "section", "published"]


class HashtagSerializer(serializers.ModelSerializer[Hashtag]):
    tag = serializers.CharField(source="name")

    class Meta:
        model = Hashtag
        fields = ["tag", "spelling"]


class ArticleHashtagSerializer(serializers.ModelSerializer[Pair]):
    tag = serializers.CharField(source="hashtag.name")
    spelling = serializers.CharField(source="hashtag.spelling")

    class Meta:
        model = Pair
        fields = ["tag", "spelling", "score", "recommended", "posts", "features"]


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


class ArticleQuery(serializers.Serializer[None]):
    url = serializers.CharField(required=False, validators=[validate_web_url])


class PairQuery(serializers.Serializer[None]):
    recommended = serializers.BooleanField(required=False)
