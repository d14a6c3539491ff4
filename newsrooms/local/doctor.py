"""`intheknow doctor`: the Health page's checks, after those that it takes to reach that page."""

import argparse
import sys
import textwrap
from datetime import datetime

import django
from django.utils import timezone

from newsrooms.local.home import Home
from newsrooms.local.processes import Process
from newsrooms.local.services import Services, embedded_services

INDENT = " " * 16


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def handle(options: argparse.Namespace) -> None:
    with embedded_services(Home.default()) as services:
        django.setup()
        broken = _print_checks(services, timezone.now())
    print(f"\nBroken: {', '.join(broken)}." if broken else "\nNothing is broken.")
    sys.exit(bool(broken))


def _print_checks(services: Services, now: datetime) -> list[str]:
    # It has models, which can be imported only now that Django is set up.
    from newsrooms.health.checks import State
    from newsrooms.health.installation import examine

    # With our own broker, `up` is the only way to run, so a stop can be told from a stall.
    is_stopped = services.has_broker and Process("web", services.home.run).is_gone()
    broken = []
    for area, checks in examine(now, is_stopped=is_stopped):
        print(f"\n{area.capitalize()}")
        for check in checks:
            print(f"  {check.state.label:14}{_plain(str(check))}")
            for line in filter(None, [*check.errors, check.advice]):
                print(textwrap.indent(_plain(line), INDENT))
            if check.state == State.BROKEN:
                broken.append(check.name)
    return [_plain(name) for name in broken]


def _plain(text: str) -> str:
    """A feed's title or a server's error must not steer the terminal."""
    return "".join(filter(str.isprintable, " ".join(text.split())))
