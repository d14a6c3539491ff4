"""The `intheknow` command: Django's commands, with a database and a broker provided for them."""

import argparse
import gc
import os
import signal
import sys
from importlib import import_module

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import ManagementUtility
from django.db import OperationalError

from ingestion.base.downloads import DownloadError
from newsrooms.local.home import Home, StartError
from newsrooms.local.schema import ensure_schema
from newsrooms.local.services import embedded_services

# These see to the services themselves. Each is a module of newsrooms.local.
OWN_COMMANDS = {
    "up": ("up", "Run the database, broker, web server, workers, scheduler and collector."),
    "run": ("roles", "Run one of those processes, against your own database and broker."),
    "doctor": ("doctor", "Check the installation, and say what to do about each fault."),
    "backup": ("backups.saving", "Save the database and the secret key to one private file."),
    "restore": ("backups.restoring", "Bring a newsroom back from a backup."),
    "download": ("download", "Fetch the programs and models now, rather than on first use."),
}
NEED_NO_DATABASE = {"help", "--help", "-h", "version", "--version", "sendtestemail"}
# These change the schema, only look at it, or work in a database of their own.
NEED_NO_TABLES = {"check", "migrate", "makemigrations", "showmigrations", "sqlmigrate", "dbshell"}
NEED_NO_TABLES |= {"replay", "replay_alerts", "fit_ranker"}


class Commands(ManagementUtility):
    def main_help_text(self, commands_only: bool = False) -> str:
        text = super().main_help_text(commands_only)
        if commands_only:
            return "\n".join([text, *OWN_COMMANDS])
        own = (f"    {name:10}{summary}" for name, (_, summary) in OWN_COMMANDS.items())
        return "\n".join([text, "", "[operating]", *own])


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
    for argument in arguments:
        try:
            argument.encode()
        except UnicodeEncodeError:  # Postgres would refuse it, and so would the terminal
            shown = os.fsencode(argument[:80]).decode(errors="replace")
            raise StartError(f"“{shown}” is not UTF-8. Retype it, or rename the file.") from None
    command, *rest = arguments
    commands = Commands(["intheknow", *arguments])
    if command in OWN_COMMANDS:
        _run_own(command, rest)
    elif command == "help" and rest and rest[0] in OWN_COMMANDS:
        _run_own(rest[0], ["--help"])
    elif command in NEED_NO_DATABASE or {"--help", "-h"} & set(arguments):
        commands.execute()
    else:
        with embedded_services(Home.default()) as services:
            django.setup()
            if command not in NEED_NO_TABLES:
                ensure_schema(may_migrate=services.has_database)
            gc.freeze()  # or an import's every full collection would walk all of Django
            gc.set_threshold(50_000)  # and lesser ones would walk each batch of posts many times
            commands.execute()


def _run_own(command: str, arguments: list[str]) -> None:
    module_name, summary = OWN_COMMANDS[command]
    module = import_module(f"newsrooms.local.{module_name}")
    parser = argparse.ArgumentParser(f"intheknow {command}", description=summary)
    module.add_arguments(parser)
    module.handle(parser.parse_args(arguments))
