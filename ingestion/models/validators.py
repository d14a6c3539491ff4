from django.core.exceptions import ValidationError

from ingestion.text.urls import is_web_url


def validate_web_url(url: str) -> None:
    # Django's URLValidator refuses intranet names such as http://cms/feed.
    if not is_web_url(url):
        raise ValidationError("Enter a full address that starts with https:// or http://.")
