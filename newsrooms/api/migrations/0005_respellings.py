"""A hashtag's new spelling is a change."""

from django.db import migrations, models

TRIGGER = """
    CREATE FUNCTION api_touch_ingestion_hashtag() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO api_touch (subject, subject_id) VALUES ('hashtag', NEW.id);
        RETURN NULL;
    END $$;
    CREATE TRIGGER api_touch_on_update AFTER UPDATE ON ingestion_hashtag
    FOR EACH ROW WHEN (OLD.spelling <> NEW.spelling) EXECUTE FUNCTION api_touch_ingestion_hashtag()
"""


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0004_overrides_are_changes"),
    ]

    operations = [
        migrations.RunSQL(TRIGGER, "DROP FUNCTION api_touch_ingestion_hashtag CASCADE"),
        migrations.AlterField(
            model_name="change",
            name="type",
            field=models.CharField(
                choices=[
                    ("article.changed", "It is new, or its fields, story or hashtags changed"),
                    ("article.deleted", "It was deleted"),
                    ("story.changed", "It is new, or its name, size or dates changed"),
                    ("story.merged", "Its articles are now in the story `merged_into`"),
                    ("story.deleted", "It has no articles left"),
                    ("hashtag.respelled", "Every article now has it with this `spelling`"),
                ],
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="fingerprint",
            name="subject",
            field=models.CharField(
                choices=[("article", "Article"), ("story", "Story"), ("hashtag", "Hashtag")],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="touch",
            name="subject",
            field=models.CharField(
                choices=[("article", "Article"), ("story", "Story"), ("hashtag", "Hashtag")],
                max_length=10,
            ),
        ),
    ]
