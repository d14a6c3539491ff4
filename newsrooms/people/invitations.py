"""Links with which people set a password, whether their first or a forgotten one."""

from datetime import datetime, timedelta

from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from newsrooms.alerts.channels.errors import SendError
from newsrooms.alerts.links import public_link
from newsrooms.people.mail import mail_to

# Anyone may ask for a link, so this is what keeps a colleague's inbox from being flooded.
BETWEEN_REQUESTS = timedelta(minutes=10)
REQUESTED = "Asked for a password link."


def password_link(user: User) -> str:
    """Works until it is used, or they log in, or PASSWORD_RESET_TIMEOUT has passed."""
    code = [urlsafe_base64_encode(str(user.pk).encode()), default_token_generator.make_token(user)]
    return public_link(reverse("set_password", args=code))


def mail_link(user: User) -> None:
    """Raises SendError."""
    is_new = not user.has_usable_password()
    subject = "You are invited to In The Know" if is_new else "Your password for In The Know"
    context = {"user": user, "is_new": is_new, "link": password_link(user)}
    mail_to(user.email, subject, render_to_string("people/link.txt", context))


def answer_request(email: str, now: datetime) -> None:
    """Mails a link to whoever has this address. Only their history says what came of it."""
    for user in User.objects.filter(email__iexact=email, is_active=True):
        if _note_request(user, now):
            try:
                mail_link(user)
            except SendError as error:
                _note(user, f"The link was not sent. {error}")


@transaction.atomic
def _note_request(user: User, now: datetime) -> bool:
    """False if they have only just asked."""
    User.objects.select_for_update().get(pk=user.pk)
    requests = LogEntry.objects.filter(user=user, change_message=REQUESTED)
    if requests.filter(action_time__gt=now - BETWEEN_REQUESTS).exists():
        return False
    _note(user, REQUESTED)
    return True


def _note(user: User, text: str) -> None:
    LogEntry.objects.log_actions(user.pk, [user], CHANGE, text)
