"""Loopback servers that take messages, and channels that lead to them."""

import asyncio
import json
import socket
import threading
from email import message_from_bytes, policy
from itertools import count

from aiosmtpd.smtp import SMTP, AuthResult

from ingestion.base.sweeps import exhaust
from newsrooms.alerts.channels.mail import mail_address
from newsrooms.alerts.channels.webhook import new_signing_secret
from newsrooms.alerts.delivery import deliver_due
from newsrooms.alerts.models import Alert, Channel
from newsrooms.alerts.outbox import queue_alert
from newsrooms.local.standins.server import Answer, StandIn
from tests.factories import NOW, make_article

SECRET = "very-secret-token"
_numbers = count(1)


class WebReceiver(StandIn):
    def __init__(self):
        super().__init__()
        self.reply = Answer(b"ok")
        self.may_answer = threading.Event()
        self.may_answer.set()

    def __exit__(self, *exception):
        self.may_answer.set()
        super().__exit__(*exception)

    def answer(self, call):
        self.may_answer.wait(30)
        return self.reply

    @property
    def payloads(self):
        return [json.loads(call.body) for call in self.calls]

    @property
    def ids(self):
        return [call.headers["webhook-id"] for call in self.calls]

    def channel(self, kind="webhook", **fields):
        address = f"{self.url}/{SECRET}"
        if kind == "other":
            address = address.replace("http", "json")
        return make_channel(kind, address, **fields)


class MailReceiver:
    PASSWORD = f"{SECRET} @:/%41?#&+"

    def __init__(self):
        self.mails = []
        self.reply = "250 OK"
        self.unknown = set()
        self.put_off = set()

    def __enter__(self):
        self.loop = asyncio.new_event_loop()
        listening = self.loop.create_server(self._session, "127.0.0.1", 0)
        self.listener = self.loop.run_until_complete(listening)
        self.server = f"127.0.0.1:{self.listener.sockets[0].getsockname()[1]}"
        self.thread = threading.Thread(target=self.loop.run_forever, daemon=True)
        self.thread.start()
        return self

    def __exit__(self, *exception):
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.listener.close()
        self.loop.close()

    def _session(self):
        return SMTP(self, hostname="mail", authenticator=self._log_in, auth_require_tls=False)

    def _log_in(self, server, session, envelope, mechanism, login):
        known = (b"itk@lantern.example", self.PASSWORD.encode())
        return AuthResult(success=tuple(login) == known, handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.unknown:
            return "550 No such user"
        if address in self.put_off:
            return "451 Greylisted"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        self.mails.append(message_from_bytes(envelope.content, policy=policy.default))
        return self.reply

    def channel(self, password=PASSWORD, security="insecure", **fields):
        sender = "itk@lantern.example"
        address = mail_address(self.server, security, sender, password, sender)
        return make_channel("email", address, **{"recipients": "desk@lantern.example"} | fields)


def make_channel(kind, address, **fields):
    defaults = {"may_be_private": True, "signing_secret": new_signing_secret()}
    name = f"Channel {next(_numbers)}"
    return Channel.objects.create(name=name, kind=kind, address=address, **defaults | fields)


def raise_alert(headline="Ferry strike closes the harbour", at=NOW, **fields):
    figures = {"raised_at": at, "last_surged_at": at, "people": 84, "multiple": 6}
    article = make_article(headline)
    alert = Alert.objects.create(kind="sharing", article=article, **figures, **fields)
    queue_alert(alert, at)
    return alert


def deliver_all(now=NOW):
    exhaust(deliver_due, now)


def refusing_port():
    """A socket that holds a port without listening on it."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder
