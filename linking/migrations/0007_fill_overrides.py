from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("linking", "0006_overrides")]

    operations = [
        migrations.RunSQL(
            "UPDATE linking_pair"
            " SET rankers_position = position, shipped_score = score, is_sure = recommended;"
            "UPDATE linking_ranking SET why_nothing = silence",
            migrations.RunSQL.noop,
        )
    ]
