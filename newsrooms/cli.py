"""The `intheknow` command: Django's commands, with a database and a broker provided for them."""

import os
import signal
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility
from django.db import OperationalError

from ingestion.base.downloads import DownloadError
from newsrooms.local import up
from newsrooms.local.home import Home, StartError
from newsrooms.local.schema import ensure_schema
from newsrooms.local.services import embedded_services

NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "check"}
# These change the schema, only look at it, or work in a database of their own.
NEED_NO_TABLES = {"migrate", "makemigrations", "showmigrations", "sqlmigrate", "dbshell"}
NEED_NO_TABLES |= {"replay", "replay_alerts", "fit_ranker"}


class Commands(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        text = super().main_help_text(commands_only)
        return text + ("\nup" if commands_only else f"\n\n[everything]\n    up  ({up.SUMMARY})")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "newsrooms.settings")
    # Leave by the front door, so that the services this command started are stopped.
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda received, _: sys.exit(128 + received))
    try:
        _run(sys.argv[1:] or ["help"])
    except (DownloadError, ImproperlyConfigured, StartError) as error:
        sys.exit(f"intheknow: {error}")
    except OperationalError as error:
        sys.exit(f"intheknow: The database failed: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _run(arguments: list[str]) -> None:
    command = arguments[0]
    commands = Commands(["intheknow", *arguments])
    if command == "up" or arguments == ["help", "up"]:
        up.main(arguments[1:] if command == "up" else ["--help"])
    elif command in NEED_NO_DATABASE or {"--help", "-h"} & set(arguments):
        commands.execute()
    else:
        with embedded_services(Home.default()) as services:
            django.setup()
            if command not in NEED_NO_TABLES:
                ensure_schema(may_migrate=services.has_database)
            commands.execute()
