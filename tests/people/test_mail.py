import pytest
from django.core.management import CommandError, call_command

ANN = "ann@lantern.example"


def test_a_test_mail_arrives_and_the_command_says_so(smtp, capsys):
    call_command("sendtestemail", ANN)
    assert [mail["To"] for mail in smtp.mails] == [ANN]
    assert f"Sent to {ANN} through 127.0.0.1" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("changes", "address", "cause"),
    [
        ({"EMAIL_HOST": ""}, ANN, "Set INTHEKNOW_MAIL_URL"),
        ({"EMAIL_HOST_PASSWORD": "wrong"}, ANN, "did not accept the username and password"),
        ({}, "ann", "not an email address"),
        ({}, "", "not an email address"),
    ],
)
def test_a_test_mail_that_is_not_sent_says_why(smtp, settings, changes, address, cause):
    for name, value in changes.items():
        setattr(settings, name, value)
    with pytest.raises(CommandError, match=cause):
        call_command("sendtestemail", address)
    assert smtp.mails == []
