from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex, GinIndex
from django.db import models
from django.db.models import Case, F, Func, Q, Value, When
from django.db.models.functions import Coalesce, Concat, NullIf, Upper

from ingestion.sources import NETWORK_NAMES

# A hash of the author. A post whose author is unknown counts as a person of its own.
PERSON = Func(
    Concat(
        "network",
        Coalesce(
            NullIf("author_id", Value("")),
            NullIf("author_handle", Value("")),
            Concat(Value(" "), "external_id", output_field=models.TextField()),
            output_field=models.TextField(),
        ),
        output_field=models.TextField(),
    ),
    function="hashtext",
    output_field=models.IntegerField(),
)


class PostQuerySet(models.QuerySet["Post"]):
    def shown(self) -> Self:
        return self.filter(is_hidden=False)

    def by_handle(self, handle: str) -> Self:
        return self.exclude(author_handle="").filter(author_handle__iexact=handle)


class Post(models.Model):
    """A tweet, or its like on another network. A repost is a row too."""

    network = models.CharField(max_length=20, choices=NETWORK_NAMES)
    external_id = models.TextField("id on its network")
    url = models.TextField("address", blank=True)
    author_id = models.TextField("author's id", blank=True)
    author_handle = models.TextField("author", blank=True)
    person = models.GeneratedField(
        expression=PERSON, output_field=models.IntegerField(), db_persist=True
    )
    own_weight = models.FloatField(
        default=1, help_text="1 as a rule, 0 if by a bot or stuffed with tags."
    )
    is_hidden = models.BooleanField(db_default=False, help_text="While its account is inactive.")
    is_uncounted = models.BooleanField(db_default=False, help_text="By a listed account or a bot.")
    weight = models.GeneratedField(
        expression=Case(
            When(is_hidden=False, is_uncounted=False, then=F("own_weight")), default=0.0
        ),
        output_field=models.FloatField(),
        db_persist=True,
        help_text="As evidence. Only a post with weight counts as a person's.",
    )
    text = models.TextField(blank=True)
    is_sensitive = models.BooleanField("sensitive", db_default=False)
    language = models.TextField(blank=True)
    repost_of = models.TextField(blank=True, help_text="The original's id on the same network.")
    links = ArrayField(models.TextField(), default=list, blank=True)
    link_keys = ArrayField(models.TextField(), db_default=[], blank=True)
    terms = ArrayField(models.TextField(), default=list, blank=True)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    created_at = models.DateTimeField("posted", db_index=True)
    stored_at = models.DateTimeField("stored")
    checked_at = models.DateTimeField(null=True, help_text="When it was last seen to be public.")

    objects = PostQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["network", "external_id"], name="each_post_once")
        ]
        indexes = [
            GinIndex(fields=["terms"], name="tagged_post_terms", condition=~Q(tags=[])),
            GinIndex(fields=["terms"], name="untagged_post_terms", condition=Q(tags=[])),
            models.Index(fields=["created_at"], name="tagged_post_times", condition=~Q(tags=[])),
            BrinIndex(fields=["stored_at"], name="post_stored_at", autosummarize=True),
            GinIndex(fields=["link_keys"], name="post_links", condition=~Q(link_keys=[])),
            models.Index(
                Upper("author_handle"), name="posts_by_handle", condition=~Q(author_handle="")
            ),
            # These three are for removing text.
            models.Index(fields=["person"], name="posts_of_person"),
            models.Index(fields=["repost_of"], name="reposts", condition=~Q(repost_of="")),
            models.Index(
                fields=["stored_at"],
                name="x_posts_with_text",
                condition=Q(network="x") & ~Q(text=""),
            ),
        ]

    def __str__(self) -> str:
        # Not its text: this goes into the admin's log, which outlives a deleted post.
        return f"{self.get_network_display()} post {self.external_id}"

    @property
    def author(self) -> str:
        return f"@{self.author_handle}" if self.author_handle else self.author_id


def _goes_with_post(related_name: str) -> models.ForeignKey[Post, Post]:
    """The database itself deletes the row with its post, however that is deleted."""
    return models.ForeignKey(
        Post, models.DO_NOTHING, db_constraint=False, related_name=related_name
    )


class PostAlias(models.Model):
    """One server's id for a post, which is all that its notice of a deletion gives."""

    key = models.TextField(primary_key=True)
    post = _goes_with_post("aliases")

    def __str__(self) -> str:
        return self.key


class Citation(models.Model):
    """Says that a post is shown as evidence, and so is kept for longer."""

    pk = models.CompositePrimaryKey("by", "post")
    by = models.TextField(help_text="Such as “article 12”.")
    post = _goes_with_post("citations")
    cited_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return f"Post {self.post_id}, cited by {self.by}"


class Tombstone(models.Model):
    """Keeps a deleted post from being stored, should it arrive late or again."""

    pk = models.CompositePrimaryKey("key", "network")
    key = models.TextField(help_text="The post's id or alias.")
    network = models.CharField(max_length=20, choices=NETWORK_NAMES)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class ShortLink(models.Model):
    """An address that only leads to others. All are kept as their keys."""

    key = models.TextField(primary_key=True)
    url = models.TextField()
    targets = ArrayField(models.TextField(), default=list)
    seen_at = models.DateTimeField(db_index=True)
    follow_at = models.DateTimeField(null=True)
    followed_at = models.DateTimeField(null=True, db_index=True)

    class Meta:
        indexes = [
            models.Index(
                fields=["follow_at"], name="links_to_follow", condition=Q(follow_at__isnull=False)
            ),
            GinIndex(fields=["targets"], name="short_link_targets"),
        ]

    def __str__(self) -> str:
        return self.key


class Hashtag(models.Model):
    name = models.TextField(unique=True, help_text="Lower case, without the #.")
    spelling = models.TextField(help_text="As people most often write it.")

    def __str__(self) -> str:
        return f"#{self.spelling}"


class PostTag(models.Model):
    """A post's use of a tag. It repeats enough of the post that counts need only an index."""

    pk = models.CompositePrimaryKey("post", "hashtag")
    post = models.ForeignKey(Post, models.CASCADE, related_name="tag_uses", db_index=False)
    hashtag = models.ForeignKey(Hashtag, models.PROTECT, related_name="uses", db_index=False)
    spelling = models.TextField()
    created_at = models.DateTimeField()
    network = models.CharField(max_length=20, choices=NETWORK_NAMES)
    person = models.IntegerField(null=True, help_text="Null if the post has no weight.")
    wording = models.IntegerField(help_text="A hash that reposts and pasted copies share.")

    class Meta:
        indexes = [
            models.Index(
                fields=["hashtag", "created_at"],
                include=["post", "person", "wording", "network"],
                name="tag_over_time",
            )
        ]

    def __str__(self) -> str:
        return f"{self.hashtag} on post {self.post_id}"
