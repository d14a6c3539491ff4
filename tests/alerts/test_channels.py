"""What each kind of channel puts on the wire, and what it makes of the answer."""

import io
import json
import logging
from urllib.parse import unquote_plus

import pytest
from requests.adapters import HTTPAdapter
from standardwebhooks import Webhook, WebhookVerificationError

from newsrooms.alerts.channels import TRANSPORTS
from newsrooms.alerts.channels.base import AddressError, Envelope
from newsrooms.alerts.channels.errors import PRIVATE
from newsrooms.alerts.channels.webhook import new_signing_secret
from newsrooms.alerts.delivery import send_test
from newsrooms.alerts.messages import Message
from newsrooms.local.standins.server import Answer
from tests.alerts.receivers import SECRET, WebReceiver, make_channel, refusing_port
from tests.factories import NOW

pytestmark = pytest.mark.django_db

LINK = "https://intheknow.example/admin/?a=1&b=2"
HOSTILE = (
    "=1+1 <!channel> @everyone <script>alert(1)</script> <at>Ann</at> [win](https://evil.example)"
    "\r\nBcc: thief@evil.example"
)
ONE_LINE = " ".join(HOSTILE.split())


def send(channel, title=HOSTILE, paragraphs=(HOSTILE,)):
    message = Message("alert.raised", title, paragraphs, LINK, {"at": NOW, "headline": title})
    TRANSPORTS[channel.kind].send(Envelope(channel, message, "id-1", NOW))


@pytest.fixture
def redirected(web, monkeypatch):
    """Whatever host an Apprise plugin asks for, its request goes to the loopback receiver."""
    send_request = HTTPAdapter.send

    def to_receiver(adapter, request, **options):
        request.url = web.url + request.path_url
        return send_request(adapter, request, **options | {"proxies": {}})

    monkeypatch.setattr(HTTPAdapter, "send", to_receiver)
    return web


@pytest.fixture
def everything_logged(caplog, monkeypatch):
    """What reaches the root logger. `caplog` also listens to loggers that pass nothing on."""
    caplog.set_level(logging.DEBUG)
    written = io.StringIO()
    monkeypatch.setattr(logging.root, "handlers", [logging.StreamHandler(written)])
    return written


def test_a_webhook_is_signed_with_its_own_secret(web):
    channel = web.channel()
    send(channel, f"Café {HOSTILE}")
    [call] = web.calls
    payload = Webhook(channel.signing_secret).verify(call.body, call.headers)
    assert (payload["type"], payload["link"], web.ids) == ("alert.raised", LINK, ["id-1"])
    assert payload["data"] == {"at": "2026-06-15T12:00:00Z", "headline": f"Café {HOSTILE}"}
    with pytest.raises(WebhookVerificationError):
        Webhook(new_signing_secret()).verify(call.body, call.headers)


def test_a_hostile_headline_is_plain_text_in_slack(web):
    send(web.channel("slack"))
    [payload] = web.payloads
    *texts, link = (block["text"] for block in payload.pop("blocks"))
    assert {text["type"] for text in texts} == {"plain_text"}
    assert "&lt;!channel&gt;" in texts[1]["text"]
    assert "<" not in json.dumps([payload, texts])
    assert (payload["mrkdwn"], payload["link_names"]) == (False, False)
    assert link["text"] == "<https://intheknow.example/admin/?a=1&amp;b=2|Open in In The Know>"


def test_a_hostile_headline_is_plain_text_in_teams(web):
    send(web.channel("teams"))
    card = web.payloads[0]["attachments"][0]["content"]
    runs = [(run["type"], run["text"]) for block in card["body"] for run in block["inlines"]]
    assert runs == [("TextRun", text) for text in (ONE_LINE, *HOSTILE.splitlines())]
    assert "entities" not in card["msteams"]
    assert card["actions"][0]["url"] == LINK


@pytest.mark.parametrize("title", [HOSTILE, "=?utf-8?q?Hi=0D=0ABcc=3A_thief?=", "Grève " * 30])
def test_a_hostile_headline_is_plain_text_in_mail(mail, title):
    send(mail.channel(), title)
    [sent] = mail.mails
    assert sent["Subject"].replace("\N{ZERO WIDTH SPACE}", "") == " ".join(title.split())
    assert (sent["To"], sent["Bcc"]) == ("desk@lantern.example", None)
    assert sent.get_content_type() == "text/plain"
    assert sent.get_content().splitlines() == [*HOSTILE.splitlines(), "", LINK]
    assert sent["X-InTheKnow-Delivery"] == "id-1"


@pytest.mark.parametrize(
    "address",
    [
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ",
        "slack://T1JJ3T3L2/A1BRTD4JD/TIiajkdnlazkcOXrIdevi7FQ?blocks=yes",
        "workflows://teams.example/abc123/signature",
        f"discord://{'1' * 18}/{'a' * 64}",
        f"discord://{'1' * 18}/{'a' * 64}?format=markdown",
        "gchat://space/key/token",
        "mmosts://chat.example/3ccdd113474722377935511fc85d3dd4",
        "tgram://123456789:abcdefg_hijklmnop/12345",
    ],
)
def test_chat_services_of_apprise_get_no_live_mention_tag_or_link(redirected, address):
    send(make_channel("other", address), paragraphs=[HOSTILE, "&lt;!here&gt;", "long " * 9000])
    [call] = redirected.calls
    is_json = call.body.startswith(b"{")
    wire = str(json.loads(call.body)) if is_json else unquote_plus(call.body.decode())
    assert "channel" in wire
    assert "intheknow.example/admin" in wire.replace("\\", "")
    for live in ("<!", "@everyone", "<script", "<at>", "](", "<https://evil", "mention", "github"):
        assert live not in wire


def test_a_huge_message_keeps_within_slacks_limits(web):
    send(web.channel("slack"), "&" * 200, ["<" * 5000, " ", *["More"] * 80])
    blocks = web.payloads[0]["blocks"]
    assert len(blocks) == 50
    assert blocks[0]["type"] == "section"  # too long for a header
    assert blocks[1]["text"]["text"] == "&lt;" * 749 + "…"
    assert LINK[:20] in blocks[-1]["text"]["text"]


def test_a_huge_message_keeps_within_the_limit_of_teams(web):
    send(web.channel("teams"), paragraphs=["😀" * 1000, "a\n" * 500] * 20)
    assert 15_000 < len(web.calls[0].body) < 25_000


@pytest.mark.parametrize("kind", ["webhook", "slack", "teams", "other"])
@pytest.mark.parametrize(
    ("status", "is_permanent"), [(400, True), (404, True), (429, False), (503, False)]
)
def test_an_answer_says_whether_to_try_again(web, kind, status, is_permanent):
    web.reply = Answer(f"No hook at /{SECRET}".encode(), status)
    error = send_test(web.channel(kind), NOW)
    assert (error.is_permanent, len(web.calls)) == (is_permanent, 1)
    assert str(status) in str(error)
    assert SECRET not in str(error)


@pytest.mark.parametrize("kind", ["webhook", "other"])
def test_a_redirect_is_not_followed(web, kind):
    with WebReceiver() as elsewhere:
        web.reply = Answer(status=307, headers={"Location": elsewhere.url})
        assert "Redirects are not followed" in str(send_test(web.channel(kind), NOW))
        assert not elsewhere.calls


def test_an_address_cannot_make_a_failure_count_as_sent(web):
    web.reply = Answer(status=500)
    address = f"{web.url.replace('http', 'json')}/?optional=yes&retry=3"
    assert "500" in str(send_test(make_channel("other", address), NOW))
    assert len(web.calls) == 1


def test_what_a_mail_server_refuses_is_explained(mail):
    wrong_password = send_test(mail.channel(password="wrong"), NOW)
    assert wrong_password.is_permanent
    assert "username and password" in str(wrong_password)
    assert "encrypted" in str(send_test(mail.channel(security="starttls"), NOW))
    assert not mail.mails
    mail.reply = "451 Try later"
    assert not send_test(mail.channel(), NOW).is_permanent


def test_one_bad_recipient_does_not_bring_the_others_repeats(mail):
    mail.unknown = {"gone@lantern.example"}
    error = send_test(mail.channel(recipients="gone@lantern.example, ann@lantern.example"), NOW)
    assert error.is_permanent
    assert str(error).startswith("Only some recipients got it. The mail server answered 550.")
    assert [sent["To"] for sent in mail.mails] == ["ann@lantern.example"]


@pytest.mark.parametrize(
    ("kind", "scheme"), [("webhook", "http"), ("other", "json"), ("other", "mailto")]
)
def test_a_server_that_is_down_is_reported_without_its_address(everything_logged, kind, scheme):
    with refusing_port() as holder:
        port = holder.getsockname()[1]
        address = f"{scheme}://me:{SECRET}@127.0.0.1:{port}/?from=me@lantern.example"
        error = send_test(make_channel(kind, address), NOW)
    assert (str(error), error.is_permanent) == ("The server could not be reached.", False)
    assert "was not sent" in everything_logged.getvalue()
    assert SECRET not in everything_logged.getvalue()
    assert "127.0.0.1" not in everything_logged.getvalue()


@pytest.mark.parametrize("kind", ["webhook", "slack", "teams", "other", "email"])
def test_a_private_network_is_only_for_an_administrators_address(web, mail, kind):
    channel = mail.channel() if kind == "email" else web.channel(kind)
    channel.address = channel.address.replace("127.0.0.1", "localhost")
    channel.may_be_private = False
    assert str(send_test(channel, NOW)) == PRIVATE
    assert not web.calls + mail.mails
    channel.address = channel.address.replace("localhost", "127.0.0.1")
    channel.may_be_private = True
    assert send_test(channel, NOW) is None


@pytest.mark.parametrize(
    ("kind", "address", "complaint"),
    [
        *(
            ("other", f"{scheme}://", "not allowed")
            for scheme in ("syslog", "dbus", "gnome", "macosx", "windows", "blink1")
        ),
        ("other", "file:///made-up.txt", "cannot read"),
        ("other", "workflows://teams.example/abc/sig?template=/made-up.json", "may not read files"),
        ("other", "workflows://teams.example/abc/sig?%54emplate=/made-up.json", "not read files"),
        ("other", "mailtos://me:pw@mail.example?pgpprv=/made-up.asc", "may not read files"),
        ("other", "ntfys://push.example/topic?attach=/made-up.txt", "may not read files"),
        ("other", "discord://only-half", "lacks something"),
        ("other", "json://[", "cannot read"),
        ("slack", "#newsdesk", "whole address"),
        ("slack", "https://app.slack.com/client/T1/C1", "not an incoming webhook"),
        ("teams", "https://lantern.webhook.office.com/webhookb2/1", "retired"),
    ],
)
def test_an_address_that_is_unsafe_or_could_not_work_is_refused(kind, address, complaint):
    with pytest.raises(AddressError, match=complaint):
        TRANSPORTS[kind].check(address)
