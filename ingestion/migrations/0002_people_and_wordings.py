import django.contrib.postgres.indexes
from django.db import migrations, models
from django.db.models.functions import Coalesce, Concat, NullIf

WEIGH_STUFFED_POSTS = "UPDATE ingestion_post SET weight = 0 WHERE cardinality(tags) > 7"
DESCRIBE_USES = """
    UPDATE ingestion_posttag SET
        network = post.network,
        person = CASE WHEN post.weight > 0 THEN post.person END,
        wording = hashtext(regexp_replace(array_to_string(post.terms, ''), '[0-9]', '', 'g'))
    FROM ingestion_post AS post WHERE post.id = post_id
"""
# An index cannot be built while a transaction has foreign keys still to check.
CHECK_NOW = "SET CONSTRAINTS ALL IMMEDIATE"


class Migration(migrations.Migration):
    dependencies = [("ingestion", "0001_initial")]

    operations = [
        migrations.RemoveIndex(model_name="posttag", name="tag_over_time"),
        migrations.AddField(
            model_name="post",
            name="person",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Func(
                    Concat(
                        "network",
                        Coalesce(
                            NullIf("author_id", models.Value("")),
                            NullIf("author_handle", models.Value("")),
                            Concat(
                                models.Value(" "), "external_id", output_field=models.TextField()
                            ),
                            output_field=models.TextField(),
                        ),
                        output_field=models.TextField(),
                    ),
                    function="hashtext",
                    output_field=models.IntegerField(),
                ),
                output_field=models.IntegerField(),
            ),
        ),
        migrations.AddField(
            model_name="post",
            name="weight",
            field=models.FloatField(
                default=1,
                help_text="As evidence: 1 as a rule, 0 if by a bot or stuffed with tags.",
            ),
        ),
        migrations.AddField(
            model_name="posttag",
            name="network",
            field=models.CharField(
                choices=[("x", "X"), ("bluesky", "Bluesky"), ("mastodon", "Mastodon")],
                default="",
                max_length=20,
            ),
            preserve_default=False,
        ),
        migrations.AddField(
            model_name="posttag",
            name="person",
            field=models.IntegerField(help_text="Null if the post has no weight.", null=True),
        ),
        migrations.AddField(
            model_name="posttag",
            name="wording",
            field=models.IntegerField(
                default=0, help_text="A hash that reposts and pasted copies share."
            ),
            preserve_default=False,
        ),
        migrations.RunSQL([WEIGH_STUFFED_POSTS, DESCRIBE_USES, CHECK_NOW], migrations.RunSQL.noop),
        migrations.AddIndex(
            model_name="post",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("tags", [])), fields=["terms"], name="untagged_post_terms"
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("tags", []), _negated=True),
                fields=["created_at"],
                name="tagged_post_times",
            ),
        ),
        migrations.AddIndex(
            model_name="posttag",
            index=models.Index(
                fields=["hashtag", "created_at"],
                include=("post", "person", "wording", "network"),
                name="tag_over_time",
            ),
        ),
    ]
