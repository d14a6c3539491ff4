from datetime import timedelta
from ipaddress import ip_network

import pytest
from axes.models import AccessAttempt
from django.contrib.auth.models import User
from django.core.management import call_command
from django.db.models import F

from newsrooms.people.lockouts import client_address
from tests.desk import url
from tests.people.conftest import log_in, make_user

pytestmark = pytest.mark.django_db

ANA = "ana@lantern.example"


@pytest.fixture
def ana():
    return make_user("editor", "ana")


def mistype(times=5, **meta):
    return [log_in(ANA, "wrong", **meta).status_code for _ in range(times)]


def test_five_wrong_passwords_lock_out_that_name_at_that_address_only(ana):
    assert mistype() == [200, 200, 200, 200, 429]
    refused = log_in(ANA)
    assert refused.status_code == 429
    assert "ask an administrator to unlock you" in refused.text
    assert log_in(make_user("viewer").username).status_code == 302
    assert log_in(ANA, REMOTE_ADDR="192.0.2.7").status_code == 302


def test_capitals_make_no_difference(ana):
    assert log_in("Ana@Lantern.example").status_code == 302
    mistype()
    assert log_in("Ana@Lantern.example").status_code == 429


def test_a_name_that_nobody_has_is_treated_alike():
    assert mistype() == [200, 200, 200, 200, 429]


def test_the_right_password_starts_the_count_again(ana):
    mistype(4)
    log_in(ANA)
    assert mistype(4) == [200] * 4


def test_a_lock_out_ends_by_itself_though_they_keep_trying(ana):
    mistype()
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=14))
    assert log_in(ANA).status_code == 429
    AccessAttempt.objects.update(attempt_time=F("attempt_time") - timedelta(minutes=2))
    assert log_in(ANA).status_code == 302


def test_an_administrator_sees_a_lock_out_and_ends_it(ana, administrator):
    mistype(4)
    assert "Locked out" not in administrator.get(url(User, "changelist")).text
    mistype(1, HTTP_USER_AGENT="another browser")
    assert administrator.get(url(User, "changelist")).text.count("Locked out") == 1
    assert 'name="unlock"' in administrator.get(url(User, "change", ana.pk)).text
    administrator.post(url(User, "press", ana.pk), {"unlock": ""})
    assert log_in(ANA).status_code == 302


def test_so_does_the_command(ana):
    mistype()
    call_command("axes_reset_username", ANA)
    assert log_in(ANA).status_code == 302


def test_behind_a_proxy_each_visitor_is_counted_apart(ana, settings):
    settings.PROXIES = [ip_network("127.0.0.1")]
    mistype(HTTP_X_FORWARDED_FOR="192.0.2.7")
    assert log_in(ANA, HTTP_X_FORWARDED_FOR="192.0.2.8, 192.0.2.7").status_code == 429
    assert log_in(ANA, HTTP_X_FORWARDED_FOR="192.0.2.8").status_code == 302


def test_without_a_proxy_its_header_is_ignored(ana):
    mistype()
    assert log_in(ANA, HTTP_X_FORWARDED_FOR="192.0.2.8").status_code == 429


@pytest.mark.parametrize(
    ("remote", "address"),
    [
        ("2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ("::ffff:192.0.2.7", "192.0.2.7"),
        ("", None),
    ],
)
def test_forms_of_address(rf, remote, address):
    assert client_address(rf.get("/", REMOTE_ADDR=remote)) == address
