from django.db import migrations, models

COUNT_ARTICLES = """
    UPDATE linking_story
    SET size = (SELECT count(*) FROM linking_membership WHERE story_id = linking_story.id)
"""


class Migration(migrations.Migration):
    dependencies = [("linking", "0016_no_source_wording")]

    operations = [
        migrations.AddField(
            model_name="story",
            name="size",
            field=models.PositiveIntegerField(default=0, verbose_name="articles"),
        ),
        migrations.RunSQL(COUNT_ARTICLES, migrations.RunSQL.noop),
    ]
