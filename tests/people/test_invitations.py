import re
from datetime import timedelta

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import ImproperlyConfigured
from django.db.models import F
from django.test import Client

from newsrooms.alerts.delivery import send_test
from newsrooms.alerts.models import Channel
from newsrooms.people.invitations import password_link
from newsrooms.people.mail_settings import mail_server, sites_server
from newsrooms.people.roles import Role, role_of
from tests.desk import url
from tests.factories import NOW
from tests.people.conftest import client_of, log_in, make_user

pytestmark = pytest.mark.django_db

SITE = "https://desk.lantern.example"
LINK = re.compile(rf"{SITE}/admin/password/[\w/-]+")
SEAN = "sean.o'neill@lantern.example"
CHOSEN = "tide table ferry horn"
FORGOTTEN = "/admin/password/"


@pytest.fixture(autouse=True)
def public_url(settings):
    settings.PUBLIC_URL = SITE


def invite(client, email=SEAN):
    form = {"first_name": "Seán O'Neill", "email": email, "role": "editor"}
    return client.post(url(User, "add"), form, follow=True).text


def use(link, password=CHOSEN):
    client = Client()
    opened = client.get(link.removeprefix(SITE), follow=True)
    form = {"new_password1": password, "new_password2": password}
    return client.post(opened.request["PATH_INFO"], form, follow=True)


def link_in(mail):
    return LINK.search(mail.get_content())[0]


def test_without_mail_the_administrator_is_shown_a_link_that_works_once(administrator, mailoutbox):
    link = LINK.search(invite(administrator, SEAN.title()))[0]
    assert not mailoutbox
    assert "Invited" in administrator.get(url(User, "changelist")).text
    assert "too common" in use(link, "password").text
    assert use(link).redirect_chain == [("/admin/", 302)]
    assert "has been used" in use(link, "another thing again").text
    assert log_in(SEAN, CHOSEN).status_code == 302
    sean = User.objects.get(username=SEAN)
    assert (role_of(sean), sean.is_superuser) == (Role.EDITOR, False)


def test_with_mail_only_they_get_the_link(administrator, smtp):
    assert not LINK.search(invite(administrator))
    (mail,) = smtp.mails
    assert (mail["To"], mail["From"]) == (SEAN, "itk@lantern.example")
    assert "Hello Seán O'Neill," in mail.get_content()
    use(link_in(mail))
    assert log_in(SEAN, CHOSEN).status_code == 302


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"password": "wrong"}, "did not accept the username and password"),
        ({"use_tls": True}, "did not agree to an encrypted connection"),
        ({}, "refused a recipient"),
    ],
)
def test_an_invitation_survives_a_failed_mail(administrator, smtp, changes, cause):
    smtp.unknown.add(SEAN)
    sites_server().update(changes)
    page = invite(administrator)
    assert cause in page
    assert use(LINK.search(page)[0]).redirect_chain == [("/admin/", 302)]


@pytest.mark.parametrize(
    ("email", "error"),
    [
        ("Administrator@lantern.example", "Someone has this address"),
        ("", "is required"),
        ("a" * 140 + "@lantern.example", "at most 150"),
    ],
)
def test_a_bad_address_invites_nobody(administrator, email, error):
    assert error in invite(administrator, email)
    assert User.objects.count() == 1


def test_a_corrected_address_is_the_new_username_and_ends_the_old_link(administrator):
    link = LINK.search(invite(administrator, "typo@lantern.example"))[0]
    form = {"first_name": "Seán", "email": SEAN, "role": "editor", "is_active": "on"}
    administrator.post(url(User, "change", User.objects.latest("pk").pk), form)
    assert "has been used" in use(link).text
    pressed = administrator.post(url(User, "press", User.objects.latest("pk").pk), follow=True)
    use(LINK.search(pressed.text)[0])
    assert log_in(SEAN, CHOSEN).status_code == 302


def test_once_they_have_logged_in_their_username_stays(administrator):
    use(LINK.search(invite(administrator))[0])
    form = {"first_name": "Seán", "email": "new@lantern.example", "role": "editor"}
    administrator.post(url(User, "change", User.objects.get(email=SEAN).pk), form)
    assert User.objects.get(email="new@lantern.example").username == SEAN


def test_an_invitation_can_be_withdrawn(administrator):
    link = LINK.search(invite(administrator))[0]
    administrator.post(url(User, "delete", User.objects.get(email=SEAN).pk), {"post": "yes"})
    assert "has been used" in use(link).text


def test_a_link_is_no_good_to_someone_who_was_turned_off(smtp, client):
    user = make_user("editor")
    link = password_link(user)
    User.objects.update(is_active=False)
    assert "has been used" in use(link).text
    client.post(FORGOTTEN, {"email": user.email})
    assert not smtp.mails


def test_a_link_lasts_three_days(monkeypatch):
    link, made = password_link(make_user("editor")), default_token_generator._now()
    for hours, is_good in [(73, False), (71, True)]:
        later = made + timedelta(hours=hours)
        monkeypatch.setattr(default_token_generator, "_now", lambda later=later: later)
        assert bool(use(link).redirect_chain) == is_good


def test_a_reset_ends_a_lock_out_and_other_sessions(smtp, client):
    user = make_user("editor")
    elsewhere = client_of(user)
    assert [log_in(user.email, "wrong").status_code for _ in range(5)][-1] == 429
    client.post(FORGOTTEN, {"email": user.email.upper()}, HTTP_HOST="localhost")
    use(link_in(smtp.mails[0]))
    assert log_in(user.email, CHOSEN).status_code == 302
    assert elsewhere.get("/admin/").status_code == 302


def test_asking_tells_nothing_and_cannot_flood_an_inbox(smtp, client):
    known = make_user("editor").email
    for email in (known, known, "nobody@lantern.example"):
        assert f"If {email} has an account" in client.post(FORGOTTEN, {"email": email}).text
    assert len(smtp.mails) == 1
    LogEntry.objects.update(action_time=F("action_time") - timedelta(minutes=11))
    client.post(FORGOTTEN, {"email": known})
    assert len(smtp.mails) == 2


def test_a_reset_that_was_not_sent_is_in_the_users_history(smtp, client, administrator):
    user = make_user("editor")
    smtp.unknown.add(user.email)
    assert "has an account" in client.post(FORGOTTEN, {"email": user.email}).text
    assert "refused a recipient" in administrator.get(url(User, "history", user.pk)).text


def test_without_mail_the_page_says_whom_to_ask(client, mailoutbox):
    assert FORGOTTEN in client.get("/admin/login/").text
    page = client.post(FORGOTTEN, {"email": make_user("editor").email}).text
    assert "Ask an administrator for a password link" in page
    assert not mailoutbox


def test_an_editors_email_channel_uses_the_sites_server(smtp):
    form = {"name": "Desk", "kind": "email", "recipients": "desk@lantern.example"}
    client_of(make_user("editor")).post(url(Channel, "add"), form)
    channel = Channel.objects.get()
    assert "lantern" not in channel.address
    assert not send_test(channel, NOW)
    assert "desk@lantern.example" in smtp.mails[0]["To"]
    sites_server().clear()
    assert "no longer has a mail server" in str(send_test(channel, NOW + timedelta(hours=1)))


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("smtp://u:p%2F@mail.example", ("mail.example", 587, "u", "p/", True, False)),
        ("smtps://mail.example/", ("mail.example", 465, "", "", False, True)),
        ("smtp+insecure://relay:2525", ("relay", 2525, "", "", False, False)),
    ],
)
def test_the_mail_setting(address, expected):
    options, sender = mail_server(address, "itk@lantern.example")
    names = ("host", "port", "username", "password", "use_tls", "use_ssl")
    assert (tuple(options[name] for name in names), sender) == (expected, "itk@lantern.example")


@pytest.mark.parametrize(
    ("address", "variable"),
    [
        ("mail.example", "MAIL_URL"),
        ("imap://u:hush@mail.example:1", "MAIL_URL"),
        ("smtp://u:hush/@mail.example", "MAIL_URL"),
        ("smtp://u:1#hush@mail.example", "MAIL_URL"),
        ("smtp://u:hush@mail.example", "MAIL_FROM"),
    ],
)
def test_a_bad_mail_setting_is_named_and_not_repeated(address, variable):
    with pytest.raises(ImproperlyConfigured, match=variable) as raised:
        mail_server(address, "")
    assert "hush" not in str(raised.value)
