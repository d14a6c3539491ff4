import pytest

from newsrooms.alerts.models import Rule
from tests.alerts.receivers import MailReceiver, WebReceiver
from tests.factories import DAY, HOUR, NOW, make_article


@pytest.fixture
def web():
    with WebReceiver() as receiver:
        yield receiver


@pytest.fixture
def mail():
    with MailReceiver() as receiver:
        yield receiver


@pytest.fixture
def rule():
    Rule.objects.all().delete()
    return Rule.objects.create(name="Default", watching_since=NOW - 30 * DAY)


@pytest.fixture
def article():
    return make_article(at=NOW - 3 * HOUR)
