"""Sending through the site's own mail server."""

from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.core.mail import send_mail

from newsrooms.alerts.channels.errors import connection_error, smtp_error
from newsrooms.people.mail_settings import sites_server


def has_mail() -> bool:
    return bool(sites_server())


def mail_to(recipient: str, subject: str, text: str) -> None:
    """Raises SendError."""
    try:
        send_mail(subject, text, None, [recipient])
    except SMTPRecipientsRefused as error:
        raise smtp_error(min(code for code, _ in error.recipients.values())) from None
    except SMTPResponseException as error:
        raise smtp_error(error.smtp_code) from None
    except (OSError, ValueError) as error:
        raise connection_error(str(error)) from None
