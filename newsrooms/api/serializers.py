"""The objects that several calls share. Their help texts are the API's reference."""

from typing import Any

from django.db.models import Prefetch, TextChoices
from rest_framework import serializers

from ingestion.models import Article, Hashtag, Post
from ingestion.sources import NETWORK_NAMES
from linking.models import Pair, Silence, Withheld
from linking.overrides.models import Verdict


class ExplainedField(serializers.Field[str, Any, Any, Any]):
    """A code for programs and its sentence for people, or null."""

    def __init__(self, choices: type[TextChoices], **options: Any) -> None:
        super().__init__(allow_null=True, **options)
        self.meanings = choices

    def to_representation(self, value: str) -> dict[str, str] | None:
        return {"code": value, "message": str(self.meanings(value).label)} if value else None


class CodeField(serializers.ChoiceField):
    """One of the choices, or null."""

    def __init__(self, choices: type[TextChoices], **options: Any) -> None:
        super().__init__(choices.choices, allow_null=True, **options)

    def to_representation(self, value: str) -> Any:
        return str(value) or None


class ScoreField(serializers.FloatField):
    def get_attribute(self, instance: Pair) -> float | None:
        return None if instance.rankers_position is None else instance.score


class ArticleSerializer(serializers.Serializer[Any]):
    id = serializers.IntegerField()
    url = serializers.CharField()
    title = serializers.CharField(source="headline")
    summary = serializers.CharField()
    outlet = serializers.CharField(source="outlet.name")
    section = serializers.CharField()
    language = serializers.CharField(help_text="An ISO 639 code, or empty until it is known.")
    published = serializers.DateTimeField(source="published_at")
    story = serializers.IntegerField(
        source="membership.story_id", allow_null=True, help_text="Its story's id, once it has one."
    )


class HashtagSerializer(serializers.Serializer[Hashtag]):
    tag = serializers.CharField(source="name", help_text="In lower case, without the #.")
    spelling = serializers.CharField(help_text="As people most often write it. Show this one.")


class PairsTagSerializer(serializers.Serializer[Pair]):
    tag = serializers.CharField(source="hashtag.name", help_text="In lower case, without the #.")
    spelling = serializers.CharField(source="hashtag.spelling", help_text="Show this one.")


class TaggedArticleSerializer(ArticleSerializer):
    hashtags = PairsTagSerializer(
        source="recommended_pairs", many=True, help_text="The recommended ones, best first."
    )


_RECOMMENDED = Pair.objects.filter(recommended=True).select_related("hashtag")
TAGGED_ARTICLES = (
    Article.objects.select_related("outlet", "membership")
    .defer("body")
    .prefetch_related(
        Prefetch("pairs", _RECOMMENDED.only("article", "hashtag"), to_attr="recommended_pairs")
    )
)


class PostSerializer(serializers.Serializer[Post]):
    network = serializers.ChoiceField([*NETWORK_NAMES])
    url = serializers.CharField()
    posted = serializers.DateTimeField(source="created_at")
    author = serializers.CharField(allow_null=True, help_text="Null for a post on X.")
    text = serializers.CharField(allow_null=True, help_text="Null for a post on X.")
    sensitive = serializers.BooleanField(source="is_sensitive", help_text="Never show it unasked.")

    def to_representation(self, instance: Post) -> dict[str, Any]:
        post = super().to_representation(instance)
        # X's terms let a post be passed on only as a link.
        return post | {"author": None, "text": None} if instance.network == "x" else post


class StandingSerializer(serializers.Serializer[Pair]):
    score = ScoreField(
        allow_null=True,
        help_text="The chance that the tag is relevant. Null for one that an editor added.",
    )
    recommended = serializers.BooleanField(help_text="Whether readers should be shown the tag.")
    verdict = CodeField(Verdict, help_text="What an editor decided, which `recommended` obeys.")


class RankedHashtagSerializer(PairsTagSerializer, StandingSerializer):
    position = serializers.IntegerField(help_text="From 1, after editors' decisions.")
    rankers_position = serializers.IntegerField(
        allow_null=True, help_text="Before editors' decisions. Null for a tag that one added."
    )
    specific = serializers.BooleanField(help_text="To this story, rather than general.")
    withheld = ExplainedField(Withheld, help_text="Why it cannot be recommended.")
    people = serializers.IntegerField(help_text="Who used it, from 48 hours before publication.")
    posts = serializers.IntegerField(help_text="With the tag, on any subject. At most 5,000.")
    networks = serializers.ListField(child=serializers.ChoiceField([*NETWORK_NAMES]))
    reasons = serializers.ListField(
        child=serializers.CharField(), help_text="Up to three sentences, the weightiest first."
    )
    examples = PostSerializer(many=True, help_text="Up to three, while they are stored.")
    features = serializers.DictField(help_text="What the ranker measured. The names may change.")


class RankingSerializer(serializers.Serializer[Any]):
    results = RankedHashtagSerializer(source="pairs", many=True, help_text="Best first.")
    ranker = serializers.CharField(allow_null=True, help_text="Null until it is ranked.")
    as_of = serializers.DateTimeField(allow_null=True, help_text="No later post was considered.")
    why_nothing = ExplainedField(Silence, help_text="Why no tag is recommended.")
