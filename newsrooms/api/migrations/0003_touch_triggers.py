"""Triggers that note what may have changed, in the writer's own transaction.

They see bulk updates and cascades too. They belong to this app, so `replay` runs without them.
"""

from django.db import migrations

SHOWN = ["url", "headline", "summary", "outlet_id", "section", "language", "published_at"]
# OLD is null on an insert and NEW on a delete.
TOUCHED = {
    "ingestion_article": "VALUES ('article', coalesce(NEW.id, OLD.id))",
    "ingestion_outlet": "SELECT 'article', id FROM ingestion_article WHERE outlet_id = NEW.id",
    "linking_pair": "VALUES ('article', coalesce(NEW.article_id, OLD.article_id))",
    "linking_story": "VALUES ('story', coalesce(NEW.id, OLD.id))",
    "linking_membership": """
        VALUES ('article', coalesce(NEW.article_id, OLD.article_id)),
               ('story', coalesce(OLD.story_id, NEW.story_id))
    """,
}


def differs(*columns: str) -> str:
    return " OR ".join(f"OLD.{column} IS DISTINCT FROM NEW.{column}" for column in columns)


TRIGGERS = [
    ("ingestion_article", "INSERT", "true"),
    ("ingestion_article", "UPDATE", differs(*SHOWN)),
    ("ingestion_article", "DELETE", "true"),
    ("ingestion_outlet", "UPDATE", differs("name")),
    ("linking_pair", "INSERT", "NEW.recommended"),
    ("linking_pair", "UPDATE", "OLD.recommended OR NEW.recommended"),
    ("linking_pair", "DELETE", "OLD.recommended"),
    ("linking_story", "UPDATE", differs("name", "started_at", "latest_at", "merged_into_id")),
    ("linking_story", "DELETE", "true"),
    ("linking_membership", "INSERT OR UPDATE OR DELETE", "true"),
]

FUNCTION = """
    CREATE FUNCTION api_touch_{table}() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        INSERT INTO api_touch (subject, subject_id) {rows};
        RETURN NULL;
    END $$
"""
TRIGGER = """
    CREATE TRIGGER api_touch_on_{name} AFTER {event} ON {table}
    FOR EACH ROW WHEN ({condition}) EXECUTE FUNCTION api_touch_{table}()
"""


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0002_token_access_and_changes"),
        ("ingestion", "0007_edited_keywords"),
        ("linking", "0007_fill_overrides"),
    ]

    operations = [
        migrations.RunSQL(
            [FUNCTION.format(table=table, rows=rows) for table, rows in TOUCHED.items()],
            [f"DROP FUNCTION api_touch_{table} CASCADE" for table in TOUCHED],
        ),
        migrations.RunSQL(
            [
                TRIGGER.format(
                    name=event.lower().replace(" ", "_"),
                    event=event,
                    table=table,
                    condition=condition,
                )
                for table, event, condition in TRIGGERS
            ],
            migrations.RunSQL.noop,
        ),
    ]
