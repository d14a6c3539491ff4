from django.db import models

from ingestion.models import Article, Hashtag


class Ranking(models.Model):
    """When and how an article's pairs were last worked out."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="ranking"
    )
    ranker = models.CharField(max_length=50)
    as_of = models.DateTimeField(help_text="No later post was taken into account.")
    ranked_at = models.DateTimeField()
    bag_size = models.PositiveIntegerField(help_text="Tagged posts that matched a phrase.")
    whole_until = models.DateTimeField(null=True, help_text="When the bag's first post expires.")

    def __str__(self) -> str:
        return f"Ranking of article {self.article_id}"

    @property
    def is_settled(self) -> bool:
        return self.as_of >= self.article.settles_at


class Pair(models.Model):
    """A hashtag that may belong with an article."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="pairs", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="pairs", db_index=False)
    position = models.PositiveSmallIntegerField("rank")
    score = models.FloatField(help_text="The classifier's probability that the tag is relevant.")
    recommended = models.BooleanField()
    posts = models.PositiveIntegerField(help_text="Posts in the article's bag with the tag.")
    features = models.JSONField()

    class Meta:
        ordering = ["-article_id", "position"]
        constraints = [
            models.UniqueConstraint(fields=["article", "hashtag"], name="each_pair_once"),
        ]
        indexes = [
            models.Index(fields=["hashtag", "-score"], name="articles_of_tag"),
            models.Index(
                fields=["hashtag", "article"],
                name="recommended_pairs",
                condition=models.Q(recommended=True),
            ),
        ]

    def __str__(self) -> str:
        return f"{self.hashtag} for {self.article}"

    def named_features(self) -> dict[str, float]:
        """The features under names fit for a table's heading."""
        return {name.replace("_", " "): self.features[name] for name in sorted(self.features)}
