from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("linking", "0012_shipped_specificity")]

    operations = [
        migrations.AddField(
            model_name="reading",
            name="listened",
            field=models.FloatField(
                default=1, help_text="The share in which its phrases were matched."
            ),
        ),
        migrations.RunSQL(
            "SET CONSTRAINTS ALL IMMEDIATE;"
            "UPDATE linking_reading SET listened = 0 WHERE NOT was_listened_for",
            migrations.RunSQL.noop,
        ),
        migrations.RemoveField(model_name="reading", name="was_listened_for"),
    ]
