"""The OpenAPI description is true, and the examples work."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import hypothesis
import pytest
import schemathesis
from django.core.management import call_command
from schemathesis.specs.openapi.checks import positive_data_acceptance

from ingestion.models import Hashtag
from linking.overrides.editing import set_override
from newsrooms.alerts.channels.webhook import new_signing_secret
from newsrooms.alerts.delivery import deliver_due
from newsrooms.alerts.models import Alert
from newsrooms.alerts.outbox import queue_alert
from newsrooms.api.pushing import EXAMPLE
from tests.alerts.receivers import WebReceiver
from tests.story_factories import story_of

ROOT = Path(__file__).parents[2]
GUIDE = ROOT / "newsrooms/api/guide.md"
# A schema cannot say which cursors, addresses and tags make sense, so those may be refused.
UNCHECKED = [positive_data_acceptance]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def test_the_description_is_valid_and_made_without_warnings(tmp_path):
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")
    assert "push_article" in (tmp_path / "schema.yaml").read_text()


def test_every_call_does_as_it_is_described(live_server, cms, news):
    added = Hashtag.objects.create(name="added", spelling="Added")
    set_override(news, added, True, news.published_at)
    schema = schemathesis.openapi.from_url(f"{live_server.url}/api/v1/schema/")
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) == 13

    def check(case):
        return case.call_and_validate(headers=cms.headers, excluded_checks=UNCHECKED, timeout=60)

    for operation in operations:
        id = story_of(news).pk if "stories" in operation.path else news.pk
        real = {"id": id, "tag": "ferrystrike"}
        named = {name: value for name, value in real.items() if f"{{{name}}}" in operation.path}
        body = (
            {"body": EXAMPLE, "media_type": "application/json"}
            if operation.method == "post"
            else {}
        )
        answer = check(operation.Case(path_parameters=named, **body))
        assert answer.status_code in (200, 201)
        assert answer.json().get("results") != [], operation.label

        cases = [
            operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode
        ]
        few = hypothesis.settings(max_examples=12, suppress_health_check=[*hypothesis.HealthCheck])

        @few
        @hypothesis.given(hypothesis.strategies.one_of(cases))
        def fuzz(case):
            check(case)

        fuzz()


@pytest.mark.skipif(not all(map(shutil.which, ["curl", "jq"])), reason="needs curl and jq")
@pytest.mark.parametrize("page", [GUIDE, ROOT / "docs/api.md"], ids=["guide", "docs"])
def test_the_curl_examples_work(live_server, cms, news, page):
    examples = [block for block in blocks(page, "sh") if "curl" in block]
    assert len(examples) >= 4
    strict = 'set -euo pipefail; curl() { command curl -sS --fail-with-body --noproxy "*" "$@"; }'
    names = {"API": f"{live_server.url}/api/v1", "TOKEN": cms.secret, "ID": str(news.pk)}
    for example in examples:
        command = ["bash", "-c", f"{strict}\n{example}"]
        done = subprocess.run(command, env=os.environ | names, capture_output=True, text=True)
        assert done.returncode == 0, example + done.stdout + done.stderr
        assert json.loads(done.stdout)


def test_the_guides_code_verifies_a_real_webhook(news, api):
    guide = {}
    exec(blocks(GUIDE, "python")[0], guide)
    alert = Alert.objects.first()
    with WebReceiver() as web:
        secret = web.channel().signing_secret
        queue_alert(alert, alert.raised_at)
        deliver_due(alert.raised_at)
    (call,) = web.calls
    assert guide["is_genuine"](secret, call.headers, call.body)
    assert not guide["is_genuine"](secret, call.headers, call.body + b" ")
    assert not guide["is_genuine"](new_signing_secret(), call.headers, call.body)
    assert web.payloads[0]["data"] in api.results("alerts/")
