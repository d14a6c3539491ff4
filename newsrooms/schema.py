"""Whether the database is fit for this release."""

from django.db import connection
from django.db.migrations.executor import MigrationExecutor


def needs_migrating() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def encoding_fault() -> str:
    """Any other encoding takes the tables, and then fails on the first accent or emoji."""
    with connection.cursor() as cursor:
        cursor.execute("SHOW server_encoding")
        (encoding,) = cursor.fetchone()
    if encoding == "UTF8":
        return ""
    return (
        f"The database's encoding is {encoding}, and must be UTF8. "
        "Make one with “createdb --template=template0 --encoding=UTF8 --locale=C.UTF-8”."
    )
