"""Why a message was not sent, always in our own words.

What a library or a server says may repeat the address, so it is read but never passed on.
"""

import re
from dataclasses import dataclass
from datetime import timedelta

PRIVATE = "The address is on a private network, so an administrator has to enter it."
CONNECTION_TROUBLES = {
    "certificate": "The server's certificate could not be verified.",
    "starttls|ssl": "The server did not agree to an encrypted connection.",
    "name or service|nodename|name resolution|no address": "The server's name was not found.",
    "timed out|timeout|no complete answer": "The server did not answer in time.",
    "refused|connection attempts|unreachable": "The server could not be reached.",
}
HTTP_ADVICE = {
    401: "It did not accept the login or token.",
    403: "It did not allow the message.",
    404: "It does not know this address.",
    410: "This address is gone for good, so the channel has been turned off.",
    429: "It wants fewer messages.",
}
SMTP_ADVICE = {
    530: "It wants a login, or encryption.",
    534: "It did not accept the login, and may want an app password.",
    535: "It did not accept the username and password.",
    550: "It refused a recipient or the sender.",
}


@dataclass
class SendError(Exception):
    reason: str
    is_permanent: bool = False  # for this message
    is_gone: bool = False  # for all messages
    retry_after: timedelta = timedelta()
    reached: tuple[str, ...] = ()  # recipients who got it all the same

    def __str__(self) -> str:
        return self.reason


def http_error(status: int, retry_after: timedelta = timedelta()) -> SendError:
    advice = "Redirects are not followed." if status < 400 else HTTP_ADVICE.get(status, "")
    return SendError(
        f"The server answered {status}. {advice}".strip(),
        is_permanent=status < 500 and status not in (408, 425, 429),
        is_gone=status == 410,
        retry_after=retry_after,
    )


def smtp_error(code: int) -> SendError:
    reason = f"The mail server answered {code}. {SMTP_ADVICE.get(code, '')}"
    return SendError(reason.strip(), is_permanent=code >= 500)


def connection_error(complaint: str) -> SendError:
    if "private network" in complaint:
        return SendError(PRIVATE, is_permanent=True)
    for pattern, reason in CONNECTION_TROUBLES.items():
        if re.search(pattern, complaint, re.IGNORECASE):
            return SendError(reason)
    return SendError("The server did not take the message.")
