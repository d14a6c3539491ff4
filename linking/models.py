from functools import cached_property

from django.contrib.postgres.fields import ArrayField
from django.db import models

from ingestion.collecting.throttling import sampled_phrases
from ingestion.models import Article, Hashtag, Post
from ingestion.sources import NETWORK_NAMES
from ingestion.timing import LOOK_BACK
from linking.overrides.models import Verdict
from linking.reaction import models as reaction_models  # noqa: F401 (so Django finds them)
from linking.stories import models as story_models  # noqa: F401
from linking.versions import models as version_models  # noqa: F401


class Silence(models.TextChoices):
    """Why an article has no recommended hashtag."""

    NOT_ENGLISH = "not_english", "This is not in English, the only language that is supported."
    NO_KEYWORDS = "no_keywords", "The headline and summary have too few keywords to search for."
    NO_SOURCE = "no_source", "No source was running, so there were no posts to look through."
    NO_CONVERSATION = "no_conversation", "No conversation about this was found."
    NO_HASHTAGS = "no_hashtags", "People are talking about this, but without hashtags."
    ONLY_SPAM = "only_spam", "The hashtags that would fit are floods, copies or spam."
    NO_FIT = "no_fit", "People are talking about this, but no hashtag fits well enough."
    OVERRULED = "overruled", "Editors have rejected or blocked the hashtags that would fit."


class Withheld(models.TextChoices):
    """Why a hashtag cannot be recommended."""

    EMPTY = "empty", "It names no subject."
    FLOOD = "flood", "Nearly all its posts are by a few accounts, or are copies."
    NEW_ACCOUNTS = "new_accounts", "It is pushed by new accounts with few followers."


class Ranking(models.Model):
    """When and how an article's pairs were last worked out."""

    article = models.OneToOneField(
        Article, models.CASCADE, primary_key=True, related_name="ranking"
    )
    ranker = models.CharField(max_length=50)
    features_version = models.PositiveSmallIntegerField(db_default=1)
    as_of = models.DateTimeField(help_text="No later post was taken into account.")
    ranked_at = models.DateTimeField()
    matches = models.PositiveIntegerField(help_text="Tagged posts that were found for it.")
    whole_until = models.DateTimeField(null=True, help_text="When the first of those expires.")
    # Why nothing is recommended: by the ranker, and once editors have had their say.
    silence = models.CharField(max_length=20, choices=Silence, blank=True)
    why_nothing = models.CharField(max_length=20, choices=Silence, blank=True)
    # Until it settles: what a post must contain to be worth ranking again for.
    watch = models.JSONField(null=True)
    last_post_id = models.BigIntegerField(default=0, help_text="The last post that was looked at.")

    def __str__(self) -> str:
        return f"Ranking of article {self.article_id}"

    @property
    def is_settled(self) -> bool:
        return self.as_of >= self.article.settles_at

    @cached_property
    def is_sampled(self) -> bool:
        sampled = sampled_phrases(self.article.current_from - LOOK_BACK, self.as_of)
        return bool(sampled and sampled.intersection(self.article.phrases()))


class Pair(models.Model):
    """A hashtag that may belong with an article."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="pairs", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="pairs", db_index=False)
    # What is shown: the ranker's findings with editors' decisions laid over them.
    position = models.PositiveSmallIntegerField("rank")
    recommended = models.BooleanField()
    verdict = models.CharField(max_length=20, choices=Verdict, blank=True)
    # The ranker's findings. A tag that an editor added has no position and a score of 0.
    rankers_position = models.PositiveSmallIntegerField(null=True)
    score = models.FloatField(help_text="The classifier's probability that the tag is relevant.")
    shipped_score = models.FloatField(default=0, help_text="Before anything learned from labels.")
    shipped_specificity = models.FloatField(default=0.5, db_default=0.5)
    is_sure = models.BooleanField(default=False, help_text="Its score is above the threshold.")
    specific = models.BooleanField(default=False, help_text="To this story, rather than general.")
    withheld = models.CharField(max_length=20, choices=Withheld, blank=True)
    posts = models.PositiveIntegerField(help_text="Posts with the tag in the article's window.")
    people = models.PositiveIntegerField(default=0)
    networks = ArrayField(models.CharField(max_length=20, choices=NETWORK_NAMES), default=list)
    # Ids, so that a deleted post leaves nothing of itself here.
    example_ids = ArrayField(models.BigIntegerField(), default=list)
    reasons = ArrayField(models.TextField(), default=list)
    features = models.JSONField()

    examples: list[Post]  # set by `with_examples`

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
            models.Index(
                fields=["hashtag", "-score", "-article"],
                name="best_of_cluster",
                condition=models.Q(recommended=True),
            ),
            models.Index(fields=["hashtag"], name="ruled_on", condition=~models.Q(verdict="")),
        ]

    def __str__(self) -> str:
        return f"{self.hashtag} for {self.article}"

    @property
    def trust(self) -> float:
        return 1.0 if self.verdict == Verdict.PINNED else self.score

    def network_names(self) -> list[str]:
        return [NETWORK_NAMES[network] for network in self.networks]


class PostVector(models.Model):
    """A post's meaning. The database itself deletes it with the post, however that is deleted."""

    post = models.OneToOneField(
        Post, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    vector = models.BinaryField(help_text="Little-endian 16-bit floats.")

    def __str__(self) -> str:
        return f"Meaning of post {self.post_id}"


class VectorBookmark(models.Model):
    """How far ahead of need the meanings of tagged posts are worked out. There is one."""

    last_post_id = models.BigIntegerField(default=0)

    def __str__(self) -> str:
        return f"Meanings up to post {self.last_post_id}"
