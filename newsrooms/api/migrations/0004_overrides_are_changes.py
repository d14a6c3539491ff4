"""An editor's decision is a change even if undone at once, since a list may have shown it."""

from django.db import migrations

TRIGGER = """
    CREATE FUNCTION api_forget_fingerprint() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        DELETE FROM api_fingerprint WHERE subject = 'article' AND subject_id = OLD.article_id;
        RETURN NULL;
    END $$;
    CREATE TRIGGER api_forget_fingerprint AFTER UPDATE OR DELETE ON linking_override
    FOR EACH ROW EXECUTE FUNCTION api_forget_fingerprint()
"""


class Migration(migrations.Migration):
    dependencies = [("api", "0003_touch_triggers")]

    operations = [migrations.RunSQL(TRIGGER, "DROP FUNCTION api_forget_fingerprint CASCADE")]
