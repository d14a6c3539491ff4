from typing import Any

from django.db import migrations


def add_default_rule(apps: Any, schema_editor: Any) -> None:
    apps.get_model("alerts", "Rule").objects.get_or_create(name="Our own articles")


class Migration(migrations.Migration):
    dependencies = [("alerts", "0002_channels_and_deliveries")]

    operations = [migrations.RunPython(add_default_rule, migrations.RunPython.noop)]
