from decimal import Decimal

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import ingestion.models.validators


class Migration(migrations.Migration):
    dependencies = [
        ("ingestion", "0003_languages_and_found_feeds"),
    ]

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "network",
                        "author_id",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "network",
                    models.CharField(
                        choices=[("x", "X"), ("bluesky", "Bluesky"), ("mastodon", "Mastodon")],
                        max_length=20,
                    ),
                ),
                ("author_id", models.TextField()),
                ("handle", models.TextField(db_default="")),
                ("is_bot", models.BooleanField(db_default=False)),
                ("standing", models.CharField(db_default="active", max_length=20)),
                ("standing_at", models.DateTimeField(null=True)),
                ("look_up_at", models.DateTimeField(null=True)),
                ("looked_up_at", models.DateTimeField(null=True)),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "by", "post", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("by", models.TextField(help_text="Such as “article 12”.")),
                ("cited_at", models.DateTimeField(db_index=True)),
                (
                    "post",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="citations",
                        to="ingestion.post",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(db_index=True)),
                (
                    "cause",
                    models.CharField(
                        choices=[("outage", "Not connected"), ("budget", "Out of budget")],
                        max_length=20,
                    ),
                ),
                (
                    "search",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("", "No"),
                            ("partial", "In part, by search"),
                            ("complete", "Yes, by search"),
                        ],
                        max_length=20,
                        verbose_name="filled",
                    ),
                ),
            ],
            options={
                "ordering": ["-end"],
            },
        ),
        migrations.CreateModel(
            name="HeadStart",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "article",
                        "source",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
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
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="ingestion.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ListedAccount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "network",
                    models.CharField(
                        choices=[("x", "X"), ("bluesky", "Bluesky"), ("mastodon", "Mastodon")],
                        max_length=20,
                    ),
                ),
                (
                    "handle",
                    models.CharField(help_text="Or the address of its profile.", max_length=300),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[("ours", "The newsroom's own"), ("blocked", "Blocked")],
                        default="ours",
                        max_length=20,
                    ),
                ),
                (
                    "author_id",
                    models.TextField(
                        blank=True, db_index=True, editable=False, verbose_name="id on its network"
                    ),
                ),
                ("looked_up_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "ordering": ["network", "handle"],
            },
        ),
        migrations.CreateModel(
            name="PostAlias",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="ShortLink",
            fields=[
                ("key", models.TextField(primary_key=True, serialize=False)),
                ("url", models.TextField()),
                (
                    "targets",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), default=list, size=None
                    ),
                ),
                ("seen_at", models.DateTimeField(db_index=True)),
                ("follow_at", models.DateTimeField(null=True)),
                ("followed_at", models.DateTimeField(db_index=True, null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Throttle",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("phrase", models.TextField()),
                (
                    "percent",
                    models.PositiveSmallIntegerField(
                        help_text="Of its posts. 0 if it was off topic."
                    ),
                ),
                (
                    "posts_per_hour",
                    models.PositiveIntegerField(help_text="An estimate, before sampling."),
                ),
                ("start", models.DateTimeField()),
                ("end", models.DateTimeField(db_index=True)),
            ],
            options={
                "verbose_name": "costly phrase",
                "ordering": ["-end"],
            },
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "key",
                        "network",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("key", models.TextField(help_text="The post's id or alias.")),
                (
                    "network",
                    models.CharField(
                        choices=[("x", "X"), ("bluesky", "Bluesky"), ("mastodon", "Mastodon")],
                        max_length=20,
                    ),
                ),
                ("expires_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="post",
            name="checked_at",
            field=models.DateTimeField(help_text="When it was last seen to be public.", null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="is_hidden",
            field=models.BooleanField(db_default=False, help_text="While its account is inactive."),
        ),
        migrations.AddField(
            model_name="post",
            name="is_sensitive",
            field=models.BooleanField(db_default=False, verbose_name="sensitive"),
        ),
        migrations.AddField(
            model_name="post",
            name="is_uncounted",
            field=models.BooleanField(db_default=False, help_text="By a listed account or a bot."),
        ),
        migrations.AddField(
            model_name="post",
            name="link_keys",
            field=django.contrib.postgres.fields.ArrayField(
                base_field=models.TextField(), blank=True, db_default=[], size=None
            ),
        ),
        migrations.RenameField(model_name="post", old_name="weight", new_name="own_weight"),
        migrations.AlterField(
            model_name="post",
            name="own_weight",
            field=models.FloatField(
                default=1, help_text="1 as a rule, 0 if by a bot or stuffed with tags."
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="cursor",
            field=models.TextField(blank=True, editable=False),
        ),
        migrations.AddField(
            model_name="source",
            name="heard_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="last_error_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="post_price",
            field=models.DecimalField(
                decimal_places=5,
                default=Decimal("0.005"),
                help_text="Only for showing the budget in dollars.",
                max_digits=7,
                validators=[django.core.validators.MinValueValidator(0)],
                verbose_name="dollars a post",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="posts_per_minute",
            field=models.PositiveIntegerField(default=0, editable=False),
        ),
        migrations.AddField(
            model_name="source",
            name="profiles_url",
            field=models.CharField(
                blank=True,
                help_text="Where handles are looked up, if you gave an address above. Bluesky's own is https://public.api.bsky.app.",
                max_length=2000,
                validators=[ingestion.models.validators.validate_service_url],
                verbose_name="address for profiles",
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="search_only",
            field=models.BooleanField(default=False, help_text="For a plan that has no stream."),
        ),
        migrations.AddField(
            model_name="source",
            name="spent_until",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="source",
            name="unreadable",
            field=models.PositiveBigIntegerField(
                default=0, editable=False, verbose_name="unreadable messages"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="watched_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="post",
            name="weight",
            field=models.GeneratedField(
                db_persist=True,
                expression=models.Case(
                    models.When(is_hidden=False, is_uncounted=False, then=models.F("own_weight")),
                    default=0.0,
                ),
                help_text="As evidence. Only a post with weight counts as a person's.",
                output_field=models.FloatField(),
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="daily_post_limit",
            field=models.PositiveIntegerField(
                default=1000,
                help_text="X bills for every post. This many are spread over each UTC day.",
                validators=[
                    django.core.validators.MinValueValidator(
                        20, "With fewer than 20, not even one search is possible."
                    )
                ],
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="network",
            field=models.CharField(
                choices=[("bluesky", "Bluesky"), ("mastodon", "Mastodon"), ("x", "X")],
                default="bluesky",
                help_text="Start with Bluesky: it is free, and needs nothing more on this page.",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="state",
            field=models.CharField(
                choices=[
                    ("starting", "Starting"),
                    ("idle", "Waiting for an article"),
                    ("collecting", "Collecting"),
                    ("quiet", "No posts are arriving"),
                    ("retrying", "Reconnecting"),
                    ("limited", "Waiting for budget"),
                    ("refused", "Refused by the network"),
                ],
                default="starting",
                editable=False,
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="source",
            name="url",
            field=models.CharField(
                blank=True,
                help_text="For Mastodon, the server. Otherwise leave it empty for the network's own.",
                max_length=2000,
                validators=[ingestion.models.validators.validate_service_url],
                verbose_name="address",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=django.contrib.postgres.indexes.GinIndex(
                condition=models.Q(("link_keys", []), _negated=True),
                fields=["link_keys"],
                name="post_links",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(fields=["person"], name="posts_of_person"),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("repost_of", ""), _negated=True),
                fields=["repost_of"],
                name="reposts",
            ),
        ),
        migrations.AddIndex(
            model_name="post",
            index=models.Index(
                condition=models.Q(("network", "x"), models.Q(("text", ""), _negated=True)),
                fields=["stored_at"],
                name="x_posts_with_text",
            ),
        ),
        migrations.AddIndex(
            model_name="account",
            index=models.Index(
                condition=models.Q(("look_up_at__isnull", False)),
                fields=["network", "look_up_at"],
                name="accounts_to_look_up",
            ),
        ),
        migrations.AddField(
            model_name="gap",
            name="source",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="gaps",
                to="ingestion.source",
            ),
        ),
        migrations.AddConstraint(
            model_name="listedaccount",
            constraint=models.UniqueConstraint(
                fields=("network", "handle"),
                name="each_account_listed_once",
                violation_error_message="That account is listed already.",
            ),
        ),
        migrations.AddField(
            model_name="postalias",
            name="post",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="aliases",
                to="ingestion.post",
            ),
        ),
        migrations.AddIndex(
            model_name="shortlink",
            index=models.Index(
                condition=models.Q(("follow_at__isnull", False)),
                fields=["follow_at"],
                name="links_to_follow",
            ),
        ),
        migrations.AddIndex(
            model_name="shortlink",
            index=django.contrib.postgres.indexes.GinIndex(
                fields=["targets"], name="short_link_targets"
            ),
        ),
        migrations.AddConstraint(
            model_name="throttle",
            constraint=models.CheckConstraint(
                condition=models.Q(("percent__lt", 100)), name="takes_a_part"
            ),
        ),
        *(
            migrations.RunSQL(
                f"ALTER TABLE ingestion_{table} ADD CONSTRAINT {table}_goes_with_post "
                "FOREIGN KEY (post_id) REFERENCES ingestion_post ON DELETE CASCADE",
                migrations.RunSQL.noop,
            )
            for table in ("citation", "postalias")
        ),
    ]
