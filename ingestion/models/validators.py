import re
from urllib.parse import urlsplit

from django.core.exceptions import ValidationError

from ingestion.text.urls import is_web_url


def validate_web_url(url: str) -> None:
    # Django's URLValidator refuses intranet names such as http://cms/feed.
    if not is_web_url(url):
        raise ValidationError("Enter a full address that starts with https:// or http://.")


def validate_service_url(url: str) -> None:
    if not is_web_url(re.sub("^ws", "http", url)):
        raise ValidationError("Enter a full address that starts with https:// or wss://.")
    parts = urlsplit(url)
    # An address is shown on pages and in logs, so it is no place for a secret.
    if parts.query or "@" in parts.netloc:
        raise ValidationError("Leave the login, and anything after “?”, out of the address.")
