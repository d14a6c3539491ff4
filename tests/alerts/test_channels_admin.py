import re

import pytest
from django.contrib.admin.models import LogEntry
from django.db.models import ProtectedError
from standardwebhooks import Webhook

from newsrooms.alerts.models import Channel, Delivery, Rule
from newsrooms.local.standins.server import Answer
from tests.alerts.receivers import SECRET, deliver_all, raise_alert
from tests.desk import staff_client, url

pytestmark = pytest.mark.django_db

SLACK = f"https://hooks.slack.com/services/T1/B1/{SECRET}"
TEAMS = f"https://a.environment.api.powerplatform.com:443/powerautomate/invoke?sv=1.0&sig={SECRET}"


def save(client, channel=None, **fields):
    page = url(Channel, "change", channel.pk) if channel else url(Channel, "add")
    form = {"name": "Desk", "is_active": "on", "sends_alerts": "on", "_save": ""} | fields
    return client.post(page, form, follow=True).text


def press(client, channel, button="test"):
    return client.post(url(Channel, "press", channel.pk), {button: ""}, follow=True).text


@pytest.fixture
def editor(client, django_user_model):
    return staff_client(client, django_user_model, "add_channel", "change_channel")


@pytest.mark.parametrize(("kind", "address"), [("slack", SLACK), ("teams", TEAMS)])
def test_a_pasted_address_is_kept_and_never_shown(admin_client, kind, address):
    pages = [
        save(admin_client, kind=kind, new_address=address, name=""),
        save(admin_client, kind=kind, new_address=f" {address} "),
        save(admin_client, Channel.objects.get(), name="City desk"),
    ]
    channel = Channel.objects.get()
    assert (channel.name, channel.address, channel.brief_time.hour) == ("City desk", address, 7)
    pages.append(admin_client.get(url(Channel, "history", channel.pk)).text)
    assert SECRET not in "".join([*pages, str(list(LogEntry.objects.values()))])


@pytest.mark.parametrize(
    ("model", "lookup"),
    [
        (Channel, "address__startswith"),
        (Channel, "signing_secret__gt"),
        (Delivery, "channel__address__startswith"),
    ],
)
def test_an_address_cannot_be_guessed_by_filtering(admin_client, model, lookup):
    assert admin_client.get(url(model, "changelist"), {lookup: "h"}).status_code == 400


def test_a_signing_secret_is_shown_once_and_can_be_replaced(admin_client, web):
    pages = [save(admin_client, kind="webhook", new_address=web.url)]
    channel = Channel.objects.get()
    pages.append(press(admin_client, channel, "new_secret"))
    first, second = (re.search(r"whsec_[\w+/=]+", page)[0] for page in pages)
    assert first != second
    assert "whsec_" not in press(admin_client, channel)
    assert Webhook(second).verify(web.calls[0].body, web.calls[0].headers)["type"] == "channel.test"


def test_the_test_button_shows_the_real_outcome_and_is_not_retried(admin_client, web):
    channel = web.channel("slack")
    assert admin_client.get(url(Channel, "press", channel.pk)).status_code == 405
    assert "accepted the test" in press(admin_client, channel)
    web.reply = Answer(status=503)
    assert "The test was not sent. The server answered 503." in press(admin_client, channel)
    assert "answered 503" in admin_client.get(url(Channel, "changelist")).text
    assert [row.state for row in Delivery.objects.all()] == ["failed", "sent"]


def test_an_editor_can_add_recipients_on_the_administrators_mail_server(admin_client, editor, mail):
    sender = "itk@lantern.example"
    server = {"server": mail.server, "security": "insecure", "sender": sender}
    login = {"username": sender, "password": mail.PASSWORD}
    page = save(admin_client, kind="email", recipients="ann@lantern.example", **server, **login)
    assert SECRET not in page
    save(editor, name="Sport", kind="email", recipients="bo@lantern.example; cy@lantern.example")
    assert "accepted the test" in press(editor, Channel.objects.get(name="Sport"))
    assert [sent["To"] for sent in mail.mails] == ["bo@lantern.example", "cy@lantern.example"]
    assert mail.mails[0]["From"].addresses[0].addr_spec == sender


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        ({"kind": "slack"}, "Paste the address"),
        ({"kind": "other", "new_address": "syslog://"}, "not allowed here"),
        ({"kind": "webhook", "new_address": "http://127.0.0.1/hook"}, "an administrator has to"),
        ({"kind": "email", "recipients": "ann"}, "is not an email address"),
        ({"kind": "email", "recipients": "ann@lantern.example"}, "Enter the mail server"),
        ({"kind": "email", "server": "smtp://mail.example"}, "Enter a name like"),
        ({"kind": "email", "server": "mail.example"}, "that the messages come from"),
        (
            {"kind": "email", "server": "mail.example:99999", "sender": "a@b.example"},
            "Enter a name",
        ),
    ],
)
def test_a_channel_that_could_not_work_says_why(editor, form, complaint):
    assert complaint in save(editor, **form)
    assert not Channel.objects.exists()


def test_trust_goes_with_whoever_entered_the_address(editor, web):
    channel = web.channel()
    save(editor, channel, name="Renamed")
    assert Channel.objects.get().may_be_private
    save(editor, channel, new_address="https://hooks.example/1")
    assert not Channel.objects.get().may_be_private


def test_a_chosen_rule_cannot_vanish_and_a_channel_goes_with_its_log(admin_client, web):
    rule = Rule.objects.create(name="Sport")
    save(admin_client, kind="webhook", new_address=web.url, chosen_rules=[rule.pk])
    raise_alert(rule=rule)
    with pytest.raises(ProtectedError):
        rule.delete()
    admin_client.post(url(Channel, "delete", Delivery.objects.get().channel_id), {"post": "yes"})
    assert not Delivery.objects.exists()


def test_only_those_who_may_change_channels_can_send(admin_client, client, django_user_model, web):
    channel = web.channel()
    raise_alert()
    deliver_all()
    again = {"action": "send_selected_again", "_selected_action": Delivery.objects.get().pk}
    viewer = staff_client(client, django_user_model, "view_channel", "view_delivery")
    assert "Alerts of every rule" in viewer.get(url(Channel, "change", channel.pk)).text
    assert viewer.post(url(Channel, "press", channel.pk)).status_code == 403
    viewer.post(url(Delivery, "changelist"), again)
    assert Delivery.objects.get().state == "sent"
    admin_client.post(url(Delivery, "changelist"), again)
    assert Delivery.objects.get().state == "waiting"
