"""In place of Django's, which is silent when it works and prints a traceback when it does not."""

from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.validators import validate_email

from newsrooms.alerts.channels.errors import SendError
from newsrooms.people.mail import has_mail, mail_to
from newsrooms.people.mail_settings import sites_server


class Command(BaseCommand):
    help = "Send a message through the mail server that INTHEKNOW_MAIL_URL names."
    requires_system_checks = []  # they need the database, which this does not

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", help="who should get it")

    def handle(self, *, address: str, **options: Any) -> None:
        if not has_mail():
            raise CommandError("No mail server is named. Set INTHEKNOW_MAIL_URL.")
        server = "{host}, port {port}".format_map(sites_server())
        try:
            validate_email(address)
            mail_to(address, "A test from In The Know", "Mail from In The Know reaches you.")
        except ValidationError:
            raise CommandError(f"“{address}” is not an email address.") from None
        except SendError as error:
            raise CommandError(f"Not sent through {server}. {error}") from None
        self.stdout.write(f"Sent to {address} through {server}.")
