import pytest

from tests.alerts.receivers import MailReceiver, WebReceiver


@pytest.fixture
def web():
    with WebReceiver() as receiver:
        yield receiver
        receiver.may_answer.set()


@pytest.fixture
def mail():
    with MailReceiver() as receiver:
        yield receiver
