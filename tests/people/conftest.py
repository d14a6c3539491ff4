from urllib.parse import quote

import pytest
from django.contrib.auth.models import User
from django.test import Client

from newsrooms.people.mail_settings import mail_server
from newsrooms.people.roles import Role, give_role
from tests.alerts.receivers import MailReceiver

PASSWORD = "harbour lantern gull"


def make_user(role, name=None):
    email = f"{name or role}@lantern.example"
    user = User.objects.create_user(email, email, PASSWORD, first_name=(name or role).title())
    give_role(user, Role(role))
    return user


def client_of(user):
    client = Client()
    client.force_login(user)
    return client


def log_in(username, password=PASSWORD, **meta):
    return Client().post("/admin/login/", {"username": username, "password": password}, **meta)


@pytest.fixture
def administrator(db):
    """By role, and not a superuser."""
    return client_of(make_user("administrator"))


@pytest.fixture
def smtp(settings):
    with MailReceiver() as receiver:
        login = f"itk@lantern.example:{quote(receiver.PASSWORD, safe='')}"
        options, sender = mail_server(f"smtp+insecure://{login}@{receiver.server}", "")
        settings.MAILERS, settings.DEFAULT_FROM_EMAIL = {"default": {"OPTIONS": options}}, sender
        yield receiver
