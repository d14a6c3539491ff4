from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import BrinIndex, GinIndex
from django.db import models
from django.db.models import Func, Q, Value
from django.db.models.functions import Coalesce, Concat, NullIf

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
    weight = models.FloatField(
        default=1, help_text="As evidence: 1 as a rule, 0 if by a bot or stuffed with tags."
    )
    text = models.TextField(blank=True)
    language = models.TextField(blank=True)
    repost_of = models.TextField(blank=True, help_text="The original's id on the same network.")
    links = ArrayField(models.TextField(), default=list, blank=True)
    terms = ArrayField(models.TextField(), default=list, blank=True)
    tags = ArrayField(models.TextField(), default=list, blank=True)
    created_at = models.DateTimeField("posted", db_index=True)
    stored_at = models.DateTimeField("stored")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["network", "external_id"], name="each_post_once")
        ]
        indexes = [
            GinIndex(fields=["terms"], name="tagged_post_terms", condition=~Q(tags=[])),
            GinIndex(fields=["terms"], name="untagged_post_terms", condition=Q(tags=[])),
            models.Index(fields=["created_at"], name="tagged_post_times", condition=~Q(tags=[])),
            BrinIndex(fields=["stored_at"], name="post_stored_at", autosummarize=True),
        ]

    def __str__(self) -> str:
        # Not its text: this goes into the admin's log, which outlives a deleted post.
        return f"{self.get_network_display()} post {self.external_id}"

    @property
    def author(self) -> str:
        return f"@{self.author_handle}" if self.author_handle else self.author_id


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
