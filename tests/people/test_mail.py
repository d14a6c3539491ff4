import pytest
from django.core.management import CommandError, call_command

from newsrooms.people.mail_settings import sites_server

ANN = "ann@lantern.example"


def test_a_test_mail_arrives_and_the_command_says_so(smtp, capsys):
    call_command("sendtestemail", ANN)
    assert [mail["To"] for mail in smtp.mails] == [ANN]
    assert f"Sent to {ANN} through 127.0.0.1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "address", "cause"),
    [
        ({"password": "wrong"}, ANN, "did not accept the username and password"),
        ({}, "ann", "not an email address"),
        ({}, "", "not an email address"),
    ],
)
def test_a_test_mail_that_is_not_sent_says_why(smtp, changes, address, cause):
    sites_server().update(changes)
    with pytest.raises(CommandError, match=cause):
        call_command("sendtestemail", address)
    assert smtp.mails == []


def test_a_test_mail_with_no_server_names_the_setting():
    with pytest.raises(CommandError, match="Set INTHEKNOW_MAIL_URL"):
        call_command("sendtestemail", ANN)
