from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from newsrooms.api.models import Token


class Command(BaseCommand):
    help = "Create an API token and print it. It cannot be shown again."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="what will use it")
        parser.add_argument("--write", action="store_true", help="let it push articles too")

    def handle(self, *, name: str, write: bool, **options: Any) -> None:
        token = Token(name=name.strip(), can_write=write)
        try:
            token.clean_fields(exclude=["digest"])
        except ValidationError as error:
            raise CommandError(f"The name will not do: {' '.join(error.messages)}") from None
        self.stdout.write(token.issue())
