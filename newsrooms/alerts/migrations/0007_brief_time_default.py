from django.db import migrations, models

import newsrooms.alerts.models.channels


class Migration(migrations.Migration):
    dependencies = [
        ("alerts", "0006_rule_name_help"),
    ]

    operations = [
        migrations.AlterField(
            model_name="channel",
            name="brief_time",
            field=models.TimeField(
                default=newsrooms.alerts.models.channels.seven_oclock,
                help_text="In the newsroom's time zone.",
                verbose_name="time of the brief",
            ),
        ),
    ]
