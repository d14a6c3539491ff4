import django.contrib.postgres.fields
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingestion", "0005_resting_phrases"),
        ("linking", "0003_not_english"),
    ]

    operations = [
        migrations.CreateModel(
            name="Profile",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="profile",
                        serialize=False,
                        to="ingestion.article",
                    ),
                ),
                ("group_at", models.DateTimeField(null=True)),
                (
                    "digest",
                    models.CharField(blank=True, help_text="Of its text and tags.", max_length=64),
                ),
                (
                    "meaning",
                    models.BinaryField(default=b"", help_text="Little-endian 16-bit floats."),
                ),
                (
                    "terms",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("tags", models.JSONField(default=dict)),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("group_at__isnull", False)),
                        fields=["group_at"],
                        name="group_at",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Story",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        blank=True,
                        help_text="Leave it empty to use our first headline, or else a rival's.",
                        max_length=500,
                    ),
                ),
                ("started_at", models.DateTimeField(verbose_name="first article")),
                ("latest_at", models.DateTimeField(verbose_name="latest article")),
                (
                    "is_renamed",
                    models.BooleanField(default=False, help_text="An editor chose its name."),
                ),
                (
                    "is_curated",
                    models.BooleanField(
                        default=False,
                        help_text="An editor shaped or named it, so only an editor merges it away.",
                    ),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="absorbed",
                        to="linking.story",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stories",
                "ordering": ["-latest_at", "-id"],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="membership",
                        serialize=False,
                        to="ingestion.article",
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to="linking.story",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lead",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("nearness", models.FloatField(help_text="To our nearest beat, as a cosine.")),
                (
                    "people",
                    models.PositiveIntegerField(
                        default=0, help_text="With the tag, in the last hour."
                    ),
                ),
                ("usual_people", models.FloatField(default=0)),
                ("checked_at", models.DateTimeField()),
                ("dismissed_at", models.DateTimeField(null=True)),
                (
                    "hashtag",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lead",
                        to="ingestion.hashtag",
                    ),
                ),
                (
                    "nearest",
                    models.ForeignKey(
                        help_text="Of our own articles.",
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="ingestion.article",
                    ),
                ),
                (
                    "story",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lead",
                        to="linking.story",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TagSighting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("seen_at", models.DateTimeField()),
                (
                    "article",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ingestion.article",
                    ),
                ),
                (
                    "hashtag",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ingestion.hashtag",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="story",
            index=models.Index(fields=["-latest_at", "-id"], name="latest_stories"),
        ),
        migrations.AddConstraint(
            model_name="lead",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    ("hashtag__isnull", True), ("story__isnull", True), _connector="XOR"
                ),
                name="lead_of_one_kind",
            ),
        ),
        migrations.AddConstraint(
            model_name="tagsighting",
            constraint=models.UniqueConstraint(
                fields=("article", "hashtag"), name="each_sighting_once"
            ),
        ),
        # Articles that are stored already get their stories too.
        migrations.RunSQL(
            "INSERT INTO linking_profile (article_id, group_at, digest, meaning, terms, tags)"
            " SELECT id, published_at, '', '', '{}', '{}' FROM ingestion_article",
            migrations.RunSQL.noop,
        ),
    ]
