"""Making sure that the database has this release's tables."""

from django.core.management import call_command

from ingestion.base.locks import lock_when_free
from newsrooms.local.home import StartError
from newsrooms.schema import encoding_fault, needs_migrating


def refuse_wrong_encoding() -> None:
    if fault := encoding_fault():
        raise StartError(fault)


def ensure_schema(*, may_migrate: bool) -> None:
    refuse_wrong_encoding()
    if not needs_migrating():
        return
    if not may_migrate:
        raise StartError("The database's tables are missing or old. Run `intheknow migrate`.")
    with lock_when_free("migrate"):  # two first commands may start together
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
