from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("ingestion", "0004_live_sources"),
    ]

    operations = [
        migrations.AddField(
            model_name="source",
            name="heard_from",
            field=models.DateTimeField(editable=False, null=True),
        ),
        migrations.AddField(
            model_name="throttle",
            name="is_on_topic",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="throttle",
            name="percent",
            field=models.PositiveSmallIntegerField(help_text="Of its posts."),
        ),
    ]
