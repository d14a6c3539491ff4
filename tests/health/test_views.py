import pytest
from django.contrib.auth.models import Permission
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from ingestion.models import Feed, Source
from newsrooms.alerts.models import Channel
from newsrooms.api.models import Token
from tests.factories import MINUTE, make_article
from tests.health.conftest import pulse

pytestmark = pytest.mark.usefixtures("running")

PAGE = reverse("health")


@pytest.mark.parametrize("process", ["beat", "worker", "fetcher", "collector"])
def test_healthz_fails_when_a_process_stalls_and_says_no_more(client, feed, process):
    Feed.objects.update(failures=3)
    assert client.get("/healthz").text == "ok\n"
    pulse(timezone.now() - 2 * MINUTE, [process])
    answer = client.get("/healthz")
    assert (answer.status_code, answer.text) == (503, f"not working: {process}\n")


def test_healthz_fails_when_the_database_does(client):
    with connection.cursor() as cursor:
        cursor.execute("DROP TABLE ingestion_pulse")
    assert client.get("/healthz").text == "not working: database\n"


def test_the_page_and_its_errors_need_permission(client, django_user_model, feed):
    Feed.objects.update(failures=1, last_error="<b>Said 500</b>")
    assert client.get(PAGE).status_code == 302
    user = django_user_model.objects.create_user("staff", is_staff=True)
    client.force_login(user)
    assert client.get(PAGE).status_code == 403
    user.user_permissions.add(Permission.objects.get(codename="view_source"))
    page = client.get(PAGE).text
    assert "1 thing needs attention" in page
    assert "Said 500" not in page
    user.user_permissions.add(Permission.objects.get(codename="view_feed"))
    assert "&lt;b&gt;Said 500" in client.get(PAGE).text


def test_the_pages_queries_do_not_grow(admin_client, feed):
    counts = []
    for number in range(3):
        Source.objects.create(network="mastodon", url=f"https://{number}.example")
        Channel.objects.create(name=number)
        Feed.objects.create(outlet=feed.outlet, url=f"{feed.url}?{number}", failures=1)
        with CaptureQueriesContext(connection) as captured:
            admin_client.get(PAGE)
        counts.append(len(captured))
    assert counts[1] == counts[2]


def test_metrics_need_a_token_and_give_the_checks(client, feed):
    make_article()
    Source.objects.create(network="bluesky", heard_until=timezone.now())
    Channel.objects.create(name="Desk")
    assert client.get("/metrics").status_code == 401
    headers = {"Authorization": f"Token {Token(name='Prometheus').issue()}", "Accept": "text/plain"}
    samples = {
        (sample.name.removeprefix("intheknow_"), *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(client.get("/metrics", headers=headers).text)
        for sample in family.samples
    }
    assert samples["state", "processes", "worker", "well"] == 1
    assert samples["state", "processes", "worker", "broken"] == 0
    assert samples["waiting", "backlog", "ranking"] == 1
    assert samples["feeds_active", "feeds", "feeds"] == 1
